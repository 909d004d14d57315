core_sources += files(
  'fetch.c',
  'nvcc.c',
  'source.c',
)
