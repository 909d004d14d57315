ui_sources += files(
  'bit-inspector.c',
  'examples.c',
  'expression-view.c',
  'label-table.c',
  'parts.c',
  'precision-page.c',
  'precision-view.c',
)
ui_resources += files('precision.gresource.xml')
