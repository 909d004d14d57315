/* The blocks that the program's own code takes from the heap. Any thread. */
#pragma once

#include "device/journal/host-record.h"

/* Fills in the record's array and the places that made and freed it, for a forbidden address in or
 * beside a block. Returns the block's start, or 0. */
guint64 blocks_describe(guint64 address, JournalOnHost *record);
