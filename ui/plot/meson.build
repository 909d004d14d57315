ui_sources += files(
  'export.c',
  'plot-axis.c',
  'plot-draw.c',
  'plot-view.c',
  'plot.c',
)
