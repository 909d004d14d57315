/* The instruction set. Each file of this folder has the meanings of one family, and ends with a
 * table that gives them their spellings. A row with no spelling ends a table. */
#pragma once

#include "device/ptx/code.h"

extern const PtxOpcode ptx_integer_opcodes[], ptx_bit_opcodes[], ptx_float_opcodes[],
    ptx_approximate_opcodes[], ptx_comparison_opcodes[], ptx_move_opcodes[],
    ptx_load_store_opcodes[], ptx_atomic_opcodes[], ptx_control_opcodes[], ptx_warp_opcodes[],
    ptx_async_opcodes[], ptx_tensor_opcodes[], ptx_texture_opcodes[];

/* Those that the reader makes itself, since their operands have a syntax of their own. */
extern const PtxOpcode ptx_branch, ptx_branch_if_equal, ptx_call, ptx_return, ptx_stop_for_lack,
    ptx_read_special_register, ptx_read_stack_address;

/* Begins the definition of a PtxMeaning, whose sources are `a` to `d`. */
#define MEANING(name)                                                                              \
    static guint64 name(const PtxForm *form, guint64 a, guint64 b, guint64 c, guint64 d)

/* The row for a whole spelling such as "add.rn.f32", which fills in `form`; or NULL. */
const PtxOpcode *ptx_opcode_find(const char *spelling, PtxForm *form);

/* A function that CUDA would supply, such as vprintf; else NULL. */
const PtxOpcode *ptx_library_function_find(const char *name);

/* `axis` is the letter after the dot of %tid.x, or 0. */
gboolean ptx_special_register_find(const char *name, char axis, guint *number, PtxTraits *traits);

/* Applies the row's meaning to one lane after another. */
void ptx_execute_by_lane(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* For a product of floats whose second source is a power of two, and whose first is the product of
 * two more. The three are multiplied with one rounding, which shows only at the ends of the range.
 */
void ptx_execute_scaled_product(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* For hints, and for waits that are always over. */
void ptx_execute_nothing(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* Gives a common instruction an `execute` that does all lanes at once, if there is one. */
void ptx_choose_vector_form(PtxInstruction *instruction, const char *spelling);

/* Makes neg.f32 or abs.f32 change only the sign of a NaN, and sub.f64 pass on the first of two
 * NaNs. FALSE for another opcode. */
gboolean ptx_choose_nan_variant(PtxInstruction *instruction);

/* The spellings that have such a form. Free the list, and not them. */
GList *ptx_list_vector_forms(void);

/* A meaning applied to one lane's sources: to each half, if the type is a pair. */
guint64 ptx_apply_meaning(PtxMeaning meaning, const PtxForm *form, guint64 a, guint64 b, guint64 c,
                          guint64 d);

/* The lane that each lane of a shuffle reads. */
void ptx_shuffle_find_origins(const PtxInstruction *instruction, const guint8 *registers,
                              gint32 *origins);

PtxTraits ptx_instruction_traits(const PtxInstruction *instruction);
