ui_sources += files('matrix-page.c')
subdir('kernel')
