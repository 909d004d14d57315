/* Finds an instruction's row, and runs the rows that only give a meaning. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/operand.h"
#include "device/ptx/machine/warp.h"

#include <fenv.h>
#include <string.h>

#define MOST_SOURCES 4
#define MOST_WORDS 32

static const PtxOpcode *const tables[] = {
    ptx_move_opcodes,        ptx_load_store_opcodes, ptx_integer_opcodes, ptx_bit_opcodes,
    ptx_float_opcodes,       ptx_comparison_opcodes, ptx_control_opcodes, ptx_warp_opcodes,
    ptx_atomic_opcodes,      ptx_async_opcodes,      ptx_tensor_opcodes,  ptx_texture_opcodes,
    ptx_approximate_opcodes,
};

/* A row's own words may stand anywhere among the others, which must all make up a form. */
static gboolean row_matches(const PtxOpcode *row, char **words, PtxForm *form)
{
    g_auto(GStrv) own = g_strsplit(row->spelling, ".", -1);
    guint32 used = 0;
    for (char **word = own; *word; word++) {
        guint i = 0;
        while (words[i] && ((used >> i & 1) || !g_str_equal(words[i], *word)))
            i++;
        if (!words[i])
            return FALSE;
        used |= 1U << i;
    }
    *form = (PtxForm){0};
    for (guint i = 0; words[i]; i++)
        if (!(used >> i & 1) && !ptx_form_add(form, words[i]))
            return FALSE;
    return ptx_type_is(form->types[0], row->types) && !(form->modifiers & ~row->heeds);
}

const PtxOpcode *ptx_opcode_find(const char *spelling, PtxForm *form)
{
    g_auto(GStrv) words = g_strsplit(spelling, ".", MOST_WORDS);
    gsize length = strlen(words[0]);
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const PtxOpcode *row = tables[i]; row->spelling; row++)
            if (row->spelling[0] == spelling[0] && strcspn(row->spelling, ".") == length &&
                strncmp(row->spelling, spelling, length) == 0 && row_matches(row, words, form))
                return row;
    return NULL;
}

guint64 ptx_apply_meaning(PtxMeaning meaning, const PtxForm *form, guint64 a, guint64 b, guint64 c,
                          guint64 d)
{
    if (form->type == form->types[0])
        return meaning(form, a, b, c, d);
    PtxType half = form->type;
    guint64 low = meaning(form, ptx_type_extend(half, a), ptx_type_extend(half, b),
                          ptx_type_extend(half, c), 0);
    guint64 high = meaning(form, ptx_type_extend(half, a >> 16), ptx_type_extend(half, b >> 16),
                           ptx_type_extend(half, c >> 16), 0);
    return (low & G_MAXUINT16) | high << 16;
}

void ptx_execute_by_lane(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    static const int host_rounding[] = {
        [PTX_TO_NEAREST] = FE_TONEAREST, [PTX_TO_ZERO] = FE_TOWARDZERO,
        [PTX_DOWN] = FE_DOWNWARD,        [PTX_UP] = FE_UPWARD,
        [PTX_TIES_AWAY] = FE_TONEAREST,
    };
    const PtxForm *form = &instruction->form;
    guint64 sources[MOST_SOURCES][PTX_WARP_SIZE] = {0}, results[PTX_WARP_SIZE] = {0};
    for (guint i = 1; i < instruction->operand_count; i++)
        ptx_read(warp->registers, &instruction->operands[i], sources[i - 1]);

    if (form->rounding != PTX_TO_NEAREST)
        fesetround(host_rounding[form->rounding]);
    FOR_LANES_IN (lane, lanes)
        results[lane] = ptx_apply_meaning(instruction->opcode->meaning, form, sources[0][lane],
                                          sources[1][lane], sources[2][lane], sources[3][lane]);
    if (form->rounding != PTX_TO_NEAREST)
        fesetround(FE_TONEAREST);
    ptx_write(warp->registers, instruction->operands, results, lanes);
}

void ptx_execute_nothing(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
}

PtxTraits ptx_instruction_traits(const PtxInstruction *instruction)
{
    /* Whole numbers add up to the same in any order, unless someone looks on the way. */
    gboolean order_shows =
        instruction->opcode->role == PTX_IS_ATOMIC &&
        (!instruction->result_is_unused || ptx_type_is(instruction->form.type, PTX_FLOATS));
    return instruction->opcode->traits | (order_shows ? PTX_TRAIT_ORDER_MATTERS : 0);
}
