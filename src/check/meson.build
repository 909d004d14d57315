core_sources += files(
  'finding.c',
)
