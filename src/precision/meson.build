core_sources += files(
  'expression/cuda-source.c',
  'expression/enclose.c',
  'expression/eval.c',
  'expression/exact.c',
  'expression/explain.c',
  'expression/expression.c',
  'expression/operation.c',
  'expression/parser.c',
  'expression/program.c',
  'expression/reading.c',
  'expression/remedies.c',
  'expression/rewrite.c',
  'expression/run-cpu.c',
  'expression/run-gpu.c',
  'expression/token.c',
)
core_resources += files('precision.gresource.xml')
