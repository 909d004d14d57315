/* The program's end of the journal. */
#pragma once

#include "device/journal/record.h"

typedef struct JournalWriter JournalWriter;

/* Maps the journal behind `fd`, which may then be closed. If that is no journal, as when a program
 * is run by hand, records are dropped and the status is private. */
JournalWriter *journal_writer_new(int fd);
void journal_writer_free(JournalWriter *writer);

/* From any thread or signal handler. Strings may be NULL, and long ones are cut. */
void journal_writer_add(JournalWriter *writer, const JournalRecord *record);

/* To be changed in place, by one thread at a time. */
JournalStatus *journal_writer_get_status(JournalWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(JournalWriter, journal_writer_free)
