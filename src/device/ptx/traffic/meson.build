# Counts what each line asks of memory, as a profiler does on a card.
ptx_sources += files('meter.c', 'request.c', 'sample.c', 'witness.c', 'writers.c')
