cli_sources += files('commands.c', 'matmul-command.c', 'matrix-bench.c', 'report-json.c', 'report-text.c')
cli_sources += files('diagnosis-output.c', 'kernel-options.c')
