/* Private to the reader. PTX leaves ptxas some choices that change a result's last bits. No rule
 * foretells them, since they depend on how ptxas has unrolled and merged the code by then. So they
 * are read from its machine code, and guessed only where that does not tell. */
#pragma once

#include "device/ptx/ptxas/values.h"

typedef enum {
    PTX_AS_WRITTEN,
    PTX_FUSES,        /* a sum takes a product unrounded */
    PTX_FUSES_MERGED, /* the same, from a register that holds a product only on some paths */
    PTX_SCALES,       /* a product with a small power of two does */
    PTX_FOLDS, /* an approximation of a constant is worked out, more exactly than a card would */
    PTX_NEGATES_POWER, /* 1 / 2ˣ is taken as 2⁻ˣ */
    PTX_CANCELS,       /* 1 / (1 / x) is taken as x */
    PTX_CHANGES_SIGN,  /* neg or abs touches only the sign bit, even of a NaN */
} PtxChoiceKind;

/* For one instruction. */
typedef struct {
    PtxChoiceKind kind;
    guint source;        /* the operand that is concerned */
    guint origin;        /* the instruction that its value comes from, or PTX_NOWHERE */
    gboolean is_negated; /* on the way from there */
    /* Of doubles: it has its first two sources, or those of the product that it fuses, the other
     * way round. That decides only which of two NaNs it passes on. */
    gboolean is_swapped;
    gboolean is_guess;
} PtxChoice;

/* One for each instruction. */
PtxChoice *ptx_choices_find(const PtxValues *values);

/* For PTX_FUSES_MERGED: whether what `writer` gives the register is such a product, and which. */
PtxChoice ptx_choose_for_writer(const PtxValues *values, guint writer);

/* Whether it has this role and names no rounding mode, which would forbid fusing. */
gboolean ptx_may_fuse_as(const PtxInstruction *instruction, PtxRole role);

/* An approximate division or reciprocal, which a card makes as a product with a reciprocal. */
gboolean ptx_is_quotient(const PtxInstruction *instruction);
