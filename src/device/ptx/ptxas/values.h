/* Private to the reader: where the values in a function's registers come from, while those still
 * go by their numbers. An instruction goes by its index, and a source by its place among the
 * instruction's operands. */
#pragma once

#include "device/ptx/ptxas/machine-code.h"
#include "device/ptx/read/decoder.h"

#define PTX_NOWHERE G_MAXUINT

typedef struct {
    const PtxInstruction *code;
    guint count, register_count;
    const GArray *machine_lines; /* from ptx_machine_code_read(), or NULL */

    /* Of each instruction. */
    guint *blocks;          /* the number of its basic block */
    const void **constants; /* its result as a constant operand holds it, if that is known */
    guint *first_twins;     /* the first that computes the same */
    PtxMade *made_of_twins; /* of such a first one: from all their lines */

    /* Of each register. */
    GArray **writers; /* their indices, rising; or NULL */
    guint *read_counts;
    gboolean *is_varied; /* it depends on something other than constants */
} PtxValues;

PtxValues ptx_values_find(PtxDecoder *decoder, const gboolean *leaders);
void ptx_values_clear(PtxValues *values);

/* The one instruction whose result this source is; or PTX_NOWHERE. */
guint ptx_values_find_writer(const PtxValues *values, guint index, guint source);

/* Whether the source's register is sure to hold the same still at `later`. */
gboolean ptx_values_lasts(const PtxValues *values, guint index, guint source, guint later);

/* Whether it is computed from constants alone, though perhaps by a loop or along several paths. */
gboolean ptx_values_is_fixed(const PtxValues *values, guint index, guint source);

/* Of a floating-point instruction. NaN unless it is known, and in a pair the same in each half. */
double ptx_values_get_constant(const PtxValues *values, guint index, guint source);

/* NULL if there is no machine code. */
const PtxMachineLine *ptx_values_get_machine_line(const PtxValues *values, guint index);

/* From its own line; or if that has nothing, from its twins', since ptxas computes a value once. */
PtxMade ptx_values_get_made(const PtxValues *values, guint index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PtxValues, ptx_values_clear)
