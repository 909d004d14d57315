cli_sources += files(
  'commands.c',
  'compare.c',
  'eval.c',
  'expression-options.c',
  'sum-bench.c',
  'sum.c',
  'sweep.c',
)
