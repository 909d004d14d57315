/* The Run button, and all that a run takes besides the files.
 *
 * Signal "changed": the user changed something. */
#pragma once

#include "program/editing/draft.h"

#include <adwaita.h>

#define RUN_TYPE_FORM (run_form_get_type())
G_DECLARE_FINAL_TYPE(RunForm, run_form, RUN, FORM, GtkBox)

void run_form_save_state(RunForm *self, ProgramDraft *draft);
/* Also confines the program again, and unfolds the options if there are any. */
void run_form_restore(RunForm *self, const ProgramDraft *draft);

gboolean run_form_is_unconfined(RunForm *self);
void run_form_confine(RunForm *self);
