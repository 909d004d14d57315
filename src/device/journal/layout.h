/* How a journal lies in memory. Private to its writer and its reader.
 *
 * A journal is a file of fixed size that both processes map: a JournalHead, then entries. An entry
 * is a JournalRecord with its strings and bytes behind it. Writing one takes no system call and no
 * lock, so a signal handler can; its size is stored last, so one that a kill cut short is not seen.
 */
#pragma once

#include "device/journal/record.h"

#define JOURNAL_ALIGNMENT 16
#define JOURNAL_LONGEST_STRING 4096 /* with its NUL */
#define JOURNAL_MOST_STRINGS (3 * JOURNAL_PLACE_LINES + 6)

typedef struct {
    _Alignas(JOURNAL_ALIGNMENT) guint64 used; /* bytes given out to entries */
    JournalStatus status;
} JournalHead;

typedef struct {
    _Alignas(JOURNAL_ALIGNMENT) guint64 size; /* of all of it, padded; 0 until it is whole */
    JournalRecord record;
    /* Then its bytes, if it has any, and each string with its NUL. */
} JournalEntry;

/* Gives the address of each string member of the record, and returns how many there are. */
guint journal_record_find_strings(JournalRecord *record,
                                  const char **strings[JOURNAL_MOST_STRINGS]);

/* The address of the member that points at its bytes, and how many there are; or NULL and 0. */
const guint8 **journal_record_find_bytes(JournalRecord *record, guint64 *size);
