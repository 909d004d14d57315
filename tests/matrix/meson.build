c_tests += {'matrix-draft': files('draft.c'), 'matrix-verdict': files('verdict.c')}
cli_tests += files('test_matmul_cli.py')
window_tests += files('test_matrices_window.py')
