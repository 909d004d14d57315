cli_tests += files('test_program_host.py')
