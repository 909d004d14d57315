/* What a launch's lines asked of memory. */
#pragma once

#include "device/journal/place.h"

typedef struct {
    guint64 launch;
    const guint8 *bytes; /* aligned for any number */
    guint64 size;
} JournalTraffic;

/* Gives the address of each string member, and returns how many there are. */
guint journal_traffic_find_strings(JournalTraffic *record, const char **strings[]);
gboolean journal_traffic_is_valid(const JournalTraffic *record);
