c_tests += {'base': files('base.c'), 'table': files('table.c')}
