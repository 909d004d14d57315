core_sources += files(
  'attachments.c',
  'autosave.c',
  'field.c',
  'fields.c',
  'lab.c',
  'lab-read.c',
  'lab-write.c',
)
