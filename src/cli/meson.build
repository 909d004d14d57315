cli_sources = files('bench.c', 'cli.c', 'devices.c', 'json.c', 'kernel-names.c', 'main.c')

subdir('matrix')
subdir('life')
subdir('precision')
subdir('program')
