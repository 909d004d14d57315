/* What the files that find ptxas's choices share. */
#pragma once

#include "device/ptx/ptxas/choices.h"

#define PTX_MOST_WRITERS 16 /* of a register, that are looked at */

static inline gboolean is_spelt(const PtxInstruction *instruction, const char *spelling)
{
    return g_strcmp0(instruction->opcode->spelling, spelling) == 0;
}

static inline gboolean flushes(const PtxInstruction *instruction)
{
    return (instruction->form.modifiers & PTX_MOD_FTZ) != 0;
}

/* tracing.c */

/* The source that an instruction passes on, or 0. It toggles `is_negated` if it negates it. */
guint ptx_find_copied(const PtxValues *values, guint index, gboolean *is_negated);

/* These follow a value back through moves and negations, and fill in where it comes from. */
PtxChoice ptx_trace_result(const PtxValues *values, guint writer);
PtxChoice ptx_trace_source(const PtxValues *values, guint index, guint source);

/* sums.c */
gboolean ptx_can_be_fused(const PtxInstruction *product, const PtxInstruction *into);
PtxChoice ptx_choose_for_sum(const PtxValues *values, guint index);

/* nans.c: adds to the choices that have been made. */
void ptx_choose_nans(const PtxValues *values, PtxChoice *choices);
