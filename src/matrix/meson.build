core_sources += files(
  'bound.c',
  'crossover.c',
  'cublas.c',
  'draft.c',
  'entry-evidence.c',
  'fill.c',
  'judge.c',
  'ladder.c',
  'matmul-cpu.c',
  'matmul-device.c',
  'matmul-job.c',
  'matmul-kernel.c',
  'matmul-result.c',
  'matmul-run.c',
  'matmul-times.c',
  'matrix-inputs.c',
  'measures.c',
  'openblas.c',
  'probe.c',
  'product.c',
  'reference.c',
  'replay.c',
  'rung.c',
  'sheet.c',
  'sum-order.c',
  'tensor-launcher.c',
  'tensor-map.c',
  'wording.c',
)
core_resources += files('matrix.gresource.xml')

subdir('diagnosis')
subdir('report')
