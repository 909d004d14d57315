cli_sources += files(
  'columns.c',
  'commands.c',
  'compare.c',
  'eval.c',
  'expression-options.c',
  'json-parts.c',
  'sum-bench.c',
  'sum.c',
  'sweep.c',
)
