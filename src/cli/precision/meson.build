cli_sources += files(
  'columns.c',
  'commands.c',
  'eval.c',
  'expression-options.c',
)
