core_sources += files('traffic.c')
