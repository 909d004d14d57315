ui_sources += files(
  'bit-inspector.c',
  'compare-view.c',
  'examples.c',
  'expression-view.c',
  'label-table.c',
  'parts.c',
  'precision-page.c',
  'precision-view.c',
  'source-pane.c',
  'sum-view.c',
  'sweep-view.c',
)
ui_resources += files('precision.gresource.xml')
