/* The program's local and global variables, as GCC lays them out with fences between. Any thread.
 */
#pragma once

#include "device/journal/host-record.h"

/* Each fills in the record's array, for a forbidden address beside a variable of its kind. They
 * return the variable's start, or 0. */
guint64 variables_describe_local(guint64 address, JournalOnHost *record);
guint64 variables_describe_sized_local(guint64 address, JournalOnHost *record);
guint64 variables_describe_global(guint64 address, JournalOnHost *record);

/* Tells of each global, and of each local on this thread's stack that has fences. */
typedef void (*VariableVisit)(guint64 start, guint64 bytes, const char *name, gpointer data);
void variables_visit(VariableVisit visit, gpointer data);
