core_sources += files(
  'finding-report.c',
  'finding.c',
)

subdir('compare')
