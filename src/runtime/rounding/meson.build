runtime_sources += files('answers.c', 'clock.c', 'numbers.c', 'results.c', 'rounding.c')
