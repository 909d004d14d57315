# Follows each float's rounding error, and the lines that it came from.
ptx_sources += files('arithmetic.c', 'atomics.c', 'expression.c', 'plan.c', 'shadow.c', 'slopes.c', 'store.c',
  'strip.c', 'transport.c')
