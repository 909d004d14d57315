runtime_sources += files('access.c', 'blocks.c', 'ending.c', 'library.c', 'order.c', 'races.c', 'report.c', 'results.c',
  'shadow.c', 'timers.c', 'tripwire.c', 'uses.c', 'variables.c')
