core_sources += files(
  'finding-report.c',
  'finding.c',
  'syntax/extremes.c',
  'syntax/statements.c',
)

subdir('compare')
subdir('evidence')
subdir('harness')
