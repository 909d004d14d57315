# Learns what ptxas made of a function, and rewrites the decoded function to match.
ptx_sources += files('choices.c', 'emitter.c', 'machine-code.c', 'nans.c', 'rewrite.c', 'sass.c',
  'sums.c', 'tracing.c', 'values.c')
