# The list is made at every build, so that a new header cannot be left out.
every_header = custom_target('every-header', output: 'every-header.h', build_always_stale: true,
  command: [files('list-headers.sh'), meson.project_source_root() / 'src'], capture: true)
c_tests += {'headers': [files('headers.c'), every_header]}
