core_sources += files(
  'render-json.c',
  'render-markdown.c',
  'render-text.c',
  'report.c',
)
