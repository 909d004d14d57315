cli_sources += files('commands.c', 'kernel-options.c', 'matmul-command.c', 'matrix-bench.c')
