#pragma once

#include "lab/lab.h"
#include "matrix/diagnosis/diagnosis.h"

#include <adwaita.h>

/* The launch and the binding. An empty field is left to Lockstep, and shows what it last chose.
 * "changed" is emitted when the user types; Enter activates "matrices.multiply". */
#define LAUNCH_TYPE_FORM (launch_form_get_type())
G_DECLARE_FINAL_TYPE(LaunchForm, launch_form, LAUNCH, FORM, AdwBin)

void launch_form_reset(LaunchForm *self);

/* Whether the user has set anything that a built-in kernel would not do by itself. */
gboolean launch_form_is_set(LaunchForm *self);

/* Fills in the kernel's settings. A field that cannot be read is marked. */
gboolean launch_form_read(LaunchForm *self, UserKernel *kernel, GError **error);

/* `diagnosis` may be NULL. */
void launch_form_show(LaunchForm *self, const Diagnosis *diagnosis);
void launch_form_show_builtin(LaunchForm *self, const MatmulKernel *kernel, gsize m, gsize n);

void launch_form_save(LaunchForm *self, Lab *lab);
void launch_form_restore(LaunchForm *self, const Lab *lab);
