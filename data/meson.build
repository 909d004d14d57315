datadir = get_option('datadir')

install_man('man/lockstep-cli.1')
install_data('completion/lockstep-cli.bash', rename: 'lockstep-cli',
  install_dir: datadir / 'bash-completion/completions')

desktop_files = []
if not get_option('window')
  subdir_done()
endif

# The whole path, since a desktop session's PATH may lack a prefix in the home folder.
program = get_option('prefix') / get_option('bindir') / 'lockstep'
desktop_entry = configure_file(
  input: application_id + '.desktop.in.in',
  output: '@BASENAME@',
  configuration: {'PROGRAM': program.contains(' ') ? f'"@program@"' : program},
)

foreach file : [
  [desktop_entry, '.desktop', 'desktop', 'applications'],
  [application_id + '.metainfo.xml.in', '.metainfo.xml', 'xml', 'metainfo'],
  [application_id + '.mime.xml.in', '.xml', 'xml', 'mime/packages'],
]
  desktop_files += i18n.merge_file(input: file[0], output: application_id + file[1], type: file[2],
    po_dir: meson.project_source_root() / 'po', install: true, install_dir: datadir / file[3])
endforeach

desktop_files += gnome.compile_schemas(build_by_default: true,
  depend_files: application_id + '.gschema.xml')

install_man('man/lockstep.1')
install_data(application_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data(f'icons/@application_id@.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(f'icons/@application_id@-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps')

# A machine that lacks one of these tools has no use for its cache.
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
    required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
