ui_sources += files('code-zoom.c', 'find-bar.c', 'share-margin.c', 'source-editor.c')
ui_resources += files('editor.gresource.xml')
