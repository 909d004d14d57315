/* What the host's code did wrong around its CUDA calls. */
#pragma once

#include "device/journal/place.h"

typedef struct {
    JournalSite site;
} JournalOnHost;

/* Gives the address of each string member, and returns how many there are. */
guint journal_on_host_find_strings(JournalOnHost *record, const char **strings[]);
gboolean journal_on_host_is_valid(const JournalOnHost *record);
