/* How a comparison of two outputs is put to people and programs. */
#pragma once

#include "check/compare/compare.h"
#include "precision/precision-inputs.h"
#include "report/report.h"

Report *compare_report_new(const CompareInputs *inputs, const Comparison *comparison);

/* The inputs alone, for the report of a run that failed. */
void compare_report_add_inputs(Report *report, const CompareInputs *inputs);

/* What goes with the sentence: any pattern, the explanation, and the notes. */
char *compare_detail(const Comparison *comparison);

/* Translated. */
const char *compared_type_title(ComparedType type);
