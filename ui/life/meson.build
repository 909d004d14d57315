ui_sources += files('life-page.c')
