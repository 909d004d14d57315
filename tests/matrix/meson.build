c_tests += {
  'matrix-draft': files('draft.c'),
  'matrix-inputs': files('inputs.c'),
  'matrix-verdict': files('verdict.c'),
}
cli_tests += files('test_matmul_cli.py', 'test_matmul_report_cli.py')
window_tests += files('test_matrices_report_window.py', 'test_matrices_window.py')
