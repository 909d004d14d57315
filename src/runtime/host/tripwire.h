/* Tells whether the host's next use of one place in its memory is to read what is there now. There
 * is one wire, so laying it lifts it from where it was. Any thread. */
#pragma once

#include "device/journal/host-record.h"

/* If it does, the record is written, with the reader as its `other`. */
void tripwire_lay(guint64 address, JournalOnHost record);

/* The host touches bytes that are marked. */
void tripwire_note_access(guint64 address, guint64 bytes, PtxUse use);
