core_sources += files('host.c')
