/* The launch and the binding. An empty field is left to Lockstep, and shows what it last chose.
 * Enter activates "matrices.multiply".
 *
 * Signal "typed" (KernelSetting setting, const char *text): the user changed a field. */
#pragma once

#include "matrix/diagnosis/diagnosis.h"

#include <adwaita.h>

#define LAUNCH_TYPE_FORM (launch_form_get_type())
G_DECLARE_FINAL_TYPE(LaunchForm, launch_form, LAUNCH, FORM, AdwBin)

/* NULL empties the field. It does not emit "typed". */
void launch_form_set(LaunchForm *self, KernelSetting setting, const char *text);

/* Until the field next changes. */
void launch_form_mark_unreadable(LaunchForm *self, KernelSetting setting);

/* What a run used. `diagnosis` may be NULL. */
void launch_form_show(LaunchForm *self, const Diagnosis *diagnosis);
void launch_form_show_builtin(LaunchForm *self, const MatmulKernel *kernel, gsize m, gsize n);
