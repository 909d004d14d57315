core_sources += files(
  'compare.c',
  'format.c',
  'pairing.c',
  'printing.c',
  'structure.c',
  'wording.c',
)
