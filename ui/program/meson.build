ui_sources += files(
  'data-view.c',
  'event-list.c',
  'event-row.c',
  'output-view.c',
  'plain-text.c',
  'program-files.c',
  'program-files-disk.c',
  'program-page-fixes.c',
  'program-page.c',
  'program-runner.c',
  'ptx-view.c',
  'run-findings.c',
  'run-form.c',
  'run-notice.c',
  'run-view.c',
)
ui_resources += files('program.gresource.xml')
