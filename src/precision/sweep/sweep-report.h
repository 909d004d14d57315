/* How a sweep's result is put to people and programs: its report, and its verdict in brief. */
#pragma once

#include "precision/precision-inputs.h"
#include "precision/sweep/sweep.h"
#include "report/report.h"
#include "report/tone.h"

Report *sweep_report_new(const SweepInputs *inputs, const SweepResult *result);

/* The inputs alone, for the report of a run that failed. */
void sweep_report_add_inputs(Report *report, const SweepInputs *inputs);

/* Side 0 is the CPU. */
const char *sweep_side_name(const SweepResult *result, int side);

/* Whether a side is further out than a library function would be. */
gboolean sweep_has_large_error(const SweepResult *result);

Tone sweep_tone(const SweepResult *result);

/* What goes with the sentence: how much each side tried, and how often they differ. */
char *sweep_detail(const SweepResult *result);

/* Whether the CPU only sampled, and could be asked to try every input. */
gboolean sweep_could_try_more(const SweepResult *result);

/* An argument, as the inputs that take it apart in Expression. Replaces what `to` holds. */
void sweep_open_argument(const SweepInputs *inputs, const SweepResult *result, double x,
                         ExpressionInputs *to);
