/* Fills the place of the results while there are none: an invitation, a question or an error. */
#pragma once

#include <adwaita.h>

#define RUN_TYPE_NOTICE (run_notice_get_type())
G_DECLARE_FINAL_TYPE(RunNotice, run_notice, RUN, NOTICE, AdwBin)

/* Plain text. All but the icon, the title and the words may be NULL. */
typedef struct {
    const char *icon, *title, *words;
    const char *aside;   /* fainter, below the words */
    const char *licence; /* an address */
    const char *action_label, *action_name;
} Notice;

void run_notice_show(RunNotice *self, Notice notice);
