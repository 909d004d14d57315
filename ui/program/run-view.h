/* All that is shown of a run: its verdict, and a pane for each kind of evidence.
 *
 * Signal "line-activated" (guint line, const char *file): the user wants to see this line of the
 * text that was run. */
#pragma once

#include "program/result.h"
#include "program/run-notice.h"
#include "program/viewing/transcript.h"

#define RUN_TYPE_VIEW (run_view_get_type())
G_DECLARE_FINAL_TYPE(RunView, run_view, RUN, VIEW, AdwBin)

/* In place of any results. */
void run_view_show_notice(RunView *self, Notice notice);
gboolean run_view_has_notice(RunView *self);

/* A run, from its start to either of its ends. */
void run_view_begin(RunView *self);
void run_view_show_phase(RunView *self, const char *phase);
void run_view_add_output(RunView *self, const TranscriptNews *news);
void run_view_add_events(RunView *self, const GPtrArray *events);
void run_view_show_cancelled(RunView *self);
/* Takes `result`. */
void run_view_finish(RunView *self, ProgramResult *result);

/* NULL if there is none. */
const ProgramResult *run_view_get_result(RunView *self);
void run_view_set_outdated(RunView *self, gboolean is_outdated);

/* The line, of the text that was run, whose PTX and diagram are shown. */
void run_view_set_line(RunView *self, const char *file, guint line);

/* Turns to the next pane or the one before, for 1 or −1. */
void run_view_turn(RunView *self, int direction);
