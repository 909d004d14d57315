ui_sources += files('grid-view.c', 'heat-map.c', 'number-grid-draw.c', 'number-grid-input.c',
                    'number-grid.c', )
