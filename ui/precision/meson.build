ui_sources += files(
  'precision-page.c',
)
