cli_sources += files('commands.c', 'matmul-command.c', 'matrix-bench.c', 'report-json.c', 'report-text.c')
