runtime_sources += files('traffic.c')
