#pragma once

#include "verdict-banner.h"

#include <adwaita.h>

/* Things to say about a kernel, a row each. Activating a row that has a line activates the action
 * "kernel.go-to-line". */
#define FINDING_TYPE_LIST (finding_list_get_type())
G_DECLARE_FINAL_TYPE(FindingList, finding_list, FINDING, LIST, AdwBin)

/* Plain text. Any of the strings may be NULL. */
typedef struct {
    Tone tone;
    guint line;
    const char *heading, *detail, *fix;
    const char *printed;                    /* shown in a fixed-width font */
    const char *action_label, *action_name; /* a button */
} FindingRow;

void finding_list_clear(FindingList *self);
void finding_list_add(FindingList *self, FindingRow row);
