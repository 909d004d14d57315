c_tests += {'life': files('main.c', 'boards.c', 'files.c', 'library.c', 'rules.c', 'session.c')}
cli_tests += files('test_life_cli.py')
window_tests += files('test_life_window.py')
