/* The progress of a long job. */
#pragma once

#include "lab-page.h"

/* Floats over the window while the tab in view has a long job, and offers to cancel it. */
#define PROGRESS_TYPE_PILL (progress_pill_get_type())
G_DECLARE_FINAL_TYPE(ProgressPill, progress_pill, PROGRESS, PILL, GtkBox)

void progress_pill_follow(ProgressPill *self, LabPage *page);
