ui_sources += files('source-editor.c')
ui_resources += files('editor.gresource.xml')
