ui_sources += files(
  'entry-panel.c',
  'errors-panel.c',
  'kernel-picker.c',
  'matrix-editor-actions.c',
  'matrix-editor-typing.c',
  'matrix-editor.c',
  'matrix-files.c',
  'matrix-page-benchmark.c',
  'matrix-page-examples.c',
  'matrix-page-kernel.c',
  'matrix-page-report.c',
  'matrix-page-run.c',
  'matrix-page-state.c',
  'matrix-page.c',
  'result-view.c',
)
ui_resources += files('matrices.gresource.xml')

ui_sources += files('benchmark/benchmark-view.c', 'benchmark/ladder-chart.c')

subdir('kernel')
