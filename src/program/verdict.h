/* Sums a run up: its verdict and sentence, the notes on what was checked, and the report. */
#pragma once

#include "program/run.h"

/* For a program that could not be built. */
void program_judge_unbuilt(ProgramResult *result);

/* Once the findings are in, and fixes have been tried. */
void program_judge(const ProgramRun *run);
void program_add_notes(const ProgramRun *run);

/* What a clean verdict rests on, and what it leaves out, in a sentence or two. */
char *program_describe_coverage(const ProgramRun *run);

/* Whether people need to be told a line's file: it is one of several. */
const char *program_file_to_name(const ProgramResult *result, const char *file);

Report *program_report_new(const ProgramResult *result, const ProgramInputs *inputs);
