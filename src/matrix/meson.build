core_sources += files()
subdir('diagnosis')
