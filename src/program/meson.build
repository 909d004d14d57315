core_sources += files(
  'editing/disk.c',
  'editing/draft.c',
  'editing/examples.c',
  'editing/moved-line.c',
  'events.c',
  'findings/accesses.c',
  'findings/calls.c',
  'findings/differences.c',
  'findings/endings.c',
  'findings/findings.c',
  'findings/output.c',
  'findings/races.c',
  'findings/stops.c',
  'findings/unset.c',
  'inputs.c',
  'notes.c',
  'program.c',
  'report.c',
  'result.c',
  'run.c',
  'self-check.c',
  'verdict.c',
  'viewing/buffer-table.c',
  'viewing/transcript.c',
  'workplace.c',
)
core_resources += files('program.gresource.xml')

subdir('host')
subdir('traffic')
