core_sources += files('child.c', 'confinement.c', 'folders.c')

subdir('warden')
