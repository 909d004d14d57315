cli_tests += files('test_rounding.py')
window_tests += files('test_rounding_window.py')
