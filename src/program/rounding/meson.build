core_sources += files('advice.c', 'blame.c', 'effect.c', 'experiments.c', 'pairs.c', 'printed.c', 'printed-lines.c', 'printed-table.c',
  'printed-token.c', 'report.c', 'rounding.c', 'sides.c', 'study.c', 'trial.c', 'variants.c', 'wording.c')
