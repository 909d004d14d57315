ui_sources += files('finding-list.c', 'finding-row.c')
ui_resources += files('findings.gresource.xml')
