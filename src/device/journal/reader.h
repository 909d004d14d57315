/* The parent's end of the journal. It trusts nothing that it reads, and never waits: ask it now
 * and then while the program runs, and once more when it has ended. One thread at a time. */
#pragma once

#include "device/journal/record.h"

typedef struct JournalReader JournalReader;

/* Makes an empty journal, with room for the snapshots that the settings will ask for. It takes
 * memory only as it fills. */
JournalReader *journal_reader_new(guint64 snapshot_bytes, GError **error);
void journal_reader_free(JournalReader *reader);

/* For the child to inherit. The reader owns it, and it is closed on exec. */
int journal_reader_get_fd(const JournalReader *reader);

/* The next record, or NULL if there is none yet. It and all that it points to last as long as the
 * reader does. */
const JournalRecord *journal_reader_next(JournalReader *reader);

/* Whether the program wrote over its journal. Nothing is read past the damage. */
gboolean journal_reader_is_damaged(const JournalReader *reader);

/* All zeros, if it did. */
JournalStatus journal_reader_get_status(const JournalReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(JournalReader, journal_reader_free)
