/* The program's local and global variables, as GCC lays them out with fences between. Any thread.
 */
#pragma once

#include "device/journal/host-record.h"

/* Each fills in the record's array, for a forbidden address beside a variable of its kind. They
 * return the variable's start, or 0. */
guint64 variables_describe_local(guint64 address, JournalOnHost *record);
guint64 variables_describe_sized_local(guint64 address, JournalOnHost *record);
guint64 variables_describe_global(guint64 address, JournalOnHost *record);
