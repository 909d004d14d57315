ui_sources += files(
  'coverage-view.c',
  'finding-list.c',
  'kernel-panel-files.c',
  'kernel-panel-report.c',
  'kernel-panel-results.c',
  'kernel-panel.c',
  'launch-form.c',
  'source-editor.c',
)
ui_resources += files('kernel.gresource.xml')
