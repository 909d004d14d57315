/* Finds the choices that decide only which NaN comes out. They are not always found. */
#include "device/ptx/ptxas/choices-private.h"

#define MOST_COPIES 3

/* A selection can negate a source on its way, and unlike arithmetic leaves a NaN's other bits. */
static void choose_for_selection(const PtxValues *values, guint index, PtxChoice *choices)
{
    const PtxMachineLine *line = ptx_values_get_machine_line(values, index);
    if (!line || !(line->made & PTX_MADE_SIGNED_SELECTION) ||
        !is_spelt(&values->code[index], "selp"))
        return;
    for (guint source = 1; source <= 2; source++) {
        guint writer = ptx_values_find_writer(values, index, source);
        if (writer != PTX_NOWHERE && values->code[writer].form.type == PTX_F32 &&
            !flushes(&values->code[writer]) && !ptx_values_get_made(values, writer) &&
            (is_spelt(&values->code[writer], "neg") || is_spelt(&values->code[writer], "abs")))
            choices[writer].kind = PTX_CHANGES_SIGN;
    }
}

static gboolean may_come_from(const PtxValues *values, guint reader, guint source, guint line,
                              guint depth)
{
    const PtxOperand *operand = &values->code[reader].operands[source];
    const GArray *writers = operand->constant ? NULL : values->writers[operand->offset];
    guint only = ptx_values_find_writer(values, reader, source);
    for (guint i = 0;
         writers && i < (only == PTX_NOWHERE ? MIN(writers->len, PTX_MOST_WRITERS) : 1); i++) {
        guint writer = only == PTX_NOWHERE ? g_array_index(writers, guint, i) : only;
        gboolean is_negated = FALSE;
        guint copied = is_spelt(&values->code[writer], "abs")
                           ? 1
                           : ptx_find_copied(values, writer, &is_negated);
        if (values->code[writer].line == line ||
            (copied && depth > 0 && may_come_from(values, writer, copied, line, depth - 1)))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_swapped(const PtxValues *values, guint index, PtxChoice choice)
{
    const PtxInstruction *instruction = &values->code[index];
    PtxRole role = instruction->opcode->role;
    if (instruction->form.type != PTX_F64 || choice.kind == PTX_FUSES_MERGED ||
        (role != PTX_ADDS && role != PTX_MULTIPLIES && !is_spelt(instruction, "fma")))
        return FALSE;
    guint reader = choice.kind == PTX_FUSES ? choice.origin : index;
    const PtxMachineLine *made = ptx_values_get_machine_line(values, index);
    int votes = 0;
    for (guint i = 0; made && i < 2; i++)
        votes += may_come_from(values, reader, 2 - i, made->source_lines[i], MOST_COPIES) -
                 may_come_from(values, reader, 1 + i, made->source_lines[i], MOST_COPIES);
    return votes > 0;
}

void ptx_choose_nans(const PtxValues *values, PtxChoice *choices)
{
    for (guint i = 0; i < values->count; i++) {
        choices[i].is_swapped = is_swapped(values, i, choices[i]);
        choose_for_selection(values, i, choices);
    }
}
