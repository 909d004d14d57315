c_tests += {'matrix-verdict': files('verdict.c')}
