ui_sources += files(
  'life-board-form.c',
  'life-canvas.c',
  'life-drawing.c',
  'life-driver.c',
  'life-editor.c',
  'life-job.c',
  'life-library.c',
  'life-page-actions.c',
  'life-page-files.c',
  'life-page-state.c',
  'life-page.c',
  'life-pane.c',
  'life-plot.c',
  'life-view.c',
)
ui_resources += files('life.gresource.xml')
