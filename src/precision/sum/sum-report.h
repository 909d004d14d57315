/* How a sum's result is put to people and programs: its report, and its verdict in brief. */
#pragma once

#include "precision/precision-inputs.h"
#include "precision/sum/sum.h"
#include "report/report.h"
#include "report/tone.h"

Report *sum_report_new(const SumInputs *inputs, const SumResult *result);

/* The inputs alone, for the report of a run that failed. Returns their section. */
ReportPart *sum_report_add_inputs(Report *report, const SumInputs *inputs);

/* A plain loop that is far out earns a warning, even if rounding is all that is wrong with it. */
Tone sum_tone(const SumResult *result);

/* What goes with the sentence. */
char *sum_detail(const SumResult *result);

/* What a method does, then a line on how it fared on each side. */
char *sum_describe_method(const SumResult *result, SumMethodId id);
