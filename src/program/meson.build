core_sources += files(
  'inputs.c',
)
