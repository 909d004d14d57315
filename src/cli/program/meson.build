cli_sources += files('bench.c', 'commands.c', 'run.c')
