core_sources += files(
  'errors.c',
  'file.c',
  'float-format.c',
  'host-memory.c',
  'number.c',
  'parallel.c',
  'progress.c',
  'startup.c',
  'text.c',
  'worker.c',
)
