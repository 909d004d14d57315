/* This process's journal, and what is written there by both the runtime and the watcher of
 * NVIDIA's. It opens when the library loads. One thread at a time, unless said otherwise. */
#pragma once

#include "device/journal/settings.h"
#include "device/journal/writer.h"

const JournalSettings *recorder_settings(void);
JournalStatus *recorder_status(void);

/* From any thread or signal handler. */
void recorder_add(JournalRecord record);

/* TRUE the first time for each key, until there have been JOURNAL_LISTED of them for that kind. */
gboolean recorder_is_new(JournalKind kind, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A place in the host's code, as part of a key. */
char *recorder_spell_site(const JournalSite *site);

/* Gives the launch its number, and shows it as the one in progress. */
void recorder_begin_launch(JournalLaunch *launch);
void recorder_end_launch(const JournalLaunch *launch, gboolean must_be_listed);

/* Counts a failed call, and records it unless it is a repeat. The number and the error's name and
 * text are filled in here. It becomes the calling thread's latest failure. */
void recorder_add_failure(JournalFailure failure);

gboolean recorder_is_latest_failure(int error);

/* The program has shown interest in this error; perhaps it is the thread's latest failure. */
void recorder_note_asked(int error);

/* The CUDA call that this thread is in, for the record of a crash. */
extern _Thread_local const char *recorder_call;

/* For the same record: the number of the device allocation at an address, or 0. */
extern guint64 (*recorder_find_allocation)(guint64 address);

/* If set, it is told of each stray and hazard that is recorded. */
extern void (*recorder_tell_of_access)(const JournalRecord *record);
