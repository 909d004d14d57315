c_tests += {'precision-expression': files('expression.c')}
