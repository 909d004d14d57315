cli_tests += files('test_limits.py')
