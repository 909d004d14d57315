ui_sources += files(
  'coverage-view.c',
  'kernel-panel-files.c',
  'kernel-panel-report.c',
  'kernel-panel-results.c',
  'kernel-panel.c',
  'launch-form.c',
)
ui_resources += files('kernel.gresource.xml')
