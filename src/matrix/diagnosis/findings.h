/* Private to this folder: turns what the runs showed into findings. */
#pragma once

#include "matrix/diagnosis/trial.h"

/* Why the run stopped, and the entries that nobody wrote. */
void find_in_launch(GPtrArray *findings, const KernelSubject *subject,
                    const Examination *examination);

/* Bounds, races and barriers. `wrong` says whether C is, which decides some borderline cases. */
void find_in_trace(GPtrArray *findings, const KernelSubject *subject,
                   const Examination *examination, gboolean wrong);

/* Names the slip that turns A and B into this wrong C, if one does. */
void find_mistake(GPtrArray *findings, const KernelSubject *subject, const Table *a, const Table *b,
                  const Trial *trial);

/* A NaN that the right product does not have, unless a finding already accounts for it. */
void find_stray_nan(GPtrArray *findings, const Trial *trial, const Table *right);

/* AccessPattern, from a trace that has its lines. */
GPtrArray *patterns_from(const KernelTrace *trace);

/* Adds a finding if the shapes on which it fails say more than `is_faulty` already does. */
CheckOutcome *check_shapes(KernelSubject *subject, gboolean is_faulty, GPtrArray *findings,
                           GError **error);
void check_outcome_free(CheckOutcome *outcome);

/* Whether Check would take no more than a moment. */
gboolean check_is_quick(const KernelSubject *subject);

char *standalone_program(const KernelSubject *subject, const Product *product,
                         const Launch *launch);
