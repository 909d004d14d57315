# A sanitizer's threads and memory would be inherited by every child.
warden = executable('lockstep-warden', 'descendants.c', 'files.c', 'main.c', 'system-calls.c',
  dependencies: dependency('libseccomp'), override_options: ['b_sanitize=none'],
  c_args: get_option('fuzz') ? ['-fno-sanitize=all'] : [],
  install: true, install_dir: runtime_install_dir)
