core_sources += files(
  'diagnosis-parts.c',
  'entry-part.c',
  'matmul-report.c',
  'matrix-parts.c',
  'result-parts.c',
)
