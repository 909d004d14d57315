c_tests += {'threads': files('threads.c')}
