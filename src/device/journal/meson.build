# The contract between Lockstep and a user's program. The runtime is built from the writer's half.
journal_writer_sources = files('host-record.c', 'layout.c', 'settings.c', 'traffic-record.c', 'writer.c')
core_sources += [journal_writer_sources, files('linking.c', 'reader.c')]
