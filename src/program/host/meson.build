core_sources += files('code.c', 'copies.c', 'host.c', 'leftovers.c', 'overruns.c', 'timers.c', 'waiting.c')
