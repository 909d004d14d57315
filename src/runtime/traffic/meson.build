runtime_sources += files('records.c', 'traffic.c', 'witnesses.c')
