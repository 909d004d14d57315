core_sources += files(
  'markdown.c',
  'render-json.c',
  'render-markdown.c',
  'render-text.c',
  'report.c',
)
