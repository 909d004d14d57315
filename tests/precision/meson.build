c_tests += {'precision-expression': files('expression.c')}
cli_tests += files('test_compare.py', 'test_eval.py', 'test_sum.py', 'test_sweep.py')
window_tests += files('test_precision_window.py')
