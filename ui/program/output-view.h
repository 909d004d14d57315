/* What the program prints, as it arrives. It keeps to the end unless the user has scrolled up. */
#pragma once

#include "program/result.h"
#include "program/viewing/transcript.h"

#include <adwaita.h>

#define OUTPUT_TYPE_VIEW (output_view_get_type())
G_DECLARE_FINAL_TYPE(OutputView, output_view, OUTPUT, VIEW, GtkBox)

void output_view_clear(OutputView *self);
void output_view_add(OutputView *self, const TranscriptNews *news);

/* Says how the program ended. It borrows `result` until it is cleared. */
void output_view_finish(OutputView *self, const ProgramResult *result);
