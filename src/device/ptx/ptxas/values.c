/* nvcc gives nearly every value a register of its own, so a list of each register's writers
 * answers most questions, and the rest are answered within a basic block. */
#include "device/ptx/ptxas/values.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/operand.h"

#include <math.h>

#define MOST_SOURCES 3 /* of an instruction that is worked out or compared */

static gboolean is_pure(const PtxInstruction *instruction)
{
    return instruction->opcode->meaning && !instruction->opcode->execute;
}

static void vary_results(PtxValues *values, const PtxInstruction *instruction, GArray *pending)
{
    for (guint j = 0; j < instruction->result_count; j++) {
        guint number = instruction->operands[j].offset;
        if (!values->is_varied[number])
            g_array_append_val(pending, number);
        values->is_varied[number] = TRUE;
    }
}

static void add_index(GArray **list, guint index)
{
    if (!*list)
        *list = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(*list, index);
}

static void spread_variation(PtxValues *values, GArray **readers, GArray *pending)
{
    for (guint i = 0; i < pending->len; i++) {
        const GArray *own = readers[g_array_index(pending, guint, i)];
        for (guint j = 0; own && j < own->len; j++)
            vary_results(values, &values->code[g_array_index(own, guint, j)], pending);
    }
}

static void free_lists(GArray **lists, guint count)
{
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&lists[i], g_array_unref);
    g_free(lists);
}

static const void *find_constant(const PtxValues *values, guint index, guint source)
{
    guint writer = ptx_values_find_writer(values, index, source);
    return writer == PTX_NOWHERE ? values->code[index].operands[source].constant
                                 : values->constants[writer];
}

static const void *work_out(const PtxValues *values, PtxDecoder *decoder, guint index)
{
    const PtxInstruction *instruction = &values->code[index];
    guint64 sources[MOST_SOURCES] = {0};
    for (guint i = 1; i < instruction->operand_count; i++) {
        PtxOperand known = instruction->operands[i];
        if (!(known.constant = find_constant(values, index, i)))
            return NULL;
        sources[i - 1] = ptx_read_lane(NULL, &known, 0);
    }
    PtxForm form = instruction->form;
    form.modifiers |= PTX_MOD_FOLDED;
    guint64 result = ptx_apply_meaning(instruction->opcode->meaning, &form, sources[0], sources[1],
                                       sources[2], 0);
    PtxType width = instruction->operands[0].lane_bytes == 8 ? PTX_B64 : PTX_B32;
    return ptx_decoder_constant(decoder, width, result).constant;
}

/* What an instruction computes, as bytes that are the same for its twins. */
static GBytes *describe(const PtxValues *values, guint index)
{
    const PtxInstruction *instruction = &values->code[index];
    const PtxForm *form = &instruction->form;
    guintptr words[3 + MOST_SOURCES] = {(guintptr)instruction->opcode, form->modifiers,
                                        form->types[0] | form->types[1] << 8 |
                                            form->rounding << 16};
    guintptr *sources = words + 3;
    for (guint i = 1; i < instruction->operand_count; i++) {
        guint writer = ptx_values_find_writer(values, index, i);
        const void *constant = find_constant(values, index, i);
        sources[i - 1] = constant ? (guintptr)constant
                         : writer == PTX_NOWHERE
                             ? (guintptr)&values->writers[instruction->operands[i].offset]
                             : (guintptr)&values->code[values->first_twins[writer]];
    }
    if (instruction->opcode->role == PTX_MULTIPLIES && sources[0] > sources[1]) {
        guintptr first = sources[0];
        sources[0] = sources[1];
        sources[1] = first;
    }
    return g_bytes_new(words, sizeof words);
}

static void find_constants_and_twins(PtxValues *values, PtxDecoder *decoder)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < values->count; i++)
        values->first_twins[i] = i;
    for (guint i = 0; i < values->count; i++) {
        const PtxInstruction *instruction = &values->code[i];
        gboolean is_move = instruction->opcode->role == PTX_MOVES;
        if (!is_pure(instruction) || instruction->result_count != 1 ||
            instruction->operand_count > (is_move ? 2 : 1 + MOST_SOURCES) ||
            instruction->operands[0].lane_bytes == 0 ||
            !(is_move || ptx_type_is(instruction->form.type, PTX_FLOATS)))
            continue;
        if (instruction->form.rounding == PTX_TO_NEAREST)
            values->constants[i] = work_out(values, decoder, i);
        if (is_move) {
            guint writer = ptx_values_find_writer(values, i, 1);
            values->first_twins[i] = writer == PTX_NOWHERE ? i : values->first_twins[writer];
            continue;
        }
        GBytes *description = describe(values, i);
        const PtxInstruction *twin = g_hash_table_lookup(seen, description);
        g_hash_table_insert(seen, description, (gpointer)(twin ? twin : instruction));
        values->first_twins[i] = twin ? (guint)(twin - values->code) : i;
        const PtxMachineLine *line = ptx_values_get_machine_line(values, i);
        values->made_of_twins[values->first_twins[i]] |= line ? line->made : 0;
    }
}

PtxValues ptx_values_find(PtxDecoder *decoder, const gboolean *leaders)
{
    guint count = decoder->lane_bytes->len;
    PtxValues values = {
        .code = (const PtxInstruction *)(gconstpointer)decoder->code->data,
        .count = decoder->code->len,
        .machine_lines = decoder->definition->module->machine_lines,
        .blocks = g_new(guint, decoder->code->len),
        .constants = g_new0(const void *, decoder->code->len),
        .first_twins = g_new(guint, decoder->code->len),
        .made_of_twins = g_new0(PtxMade, decoder->code->len),
        .writers = g_new0(GArray *, count),
        .read_counts = g_new0(guint, count),
        .is_varied = g_new0(gboolean, count),
        .register_count = count,
    };
    GArray **readers = g_new0(GArray *, count);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0, block = 0; i < decoder->code->len; i++) {
        const PtxInstruction *instruction = &values.code[i];
        values.blocks[i] = block += leaders[i];
        for (guint j = 0; j < instruction->operand_count; j++) {
            const PtxOperand *operand = &instruction->operands[j];
            if (j < instruction->result_count) {
                add_index(&values.writers[operand->offset], i);
            } else if (!operand->constant) {
                add_index(&readers[operand->offset], i);
                values.read_counts[operand->offset]++;
            }
        }
        if (!is_pure(instruction))
            vary_results(&values, instruction, pending);
    }
    spread_variation(&values, readers, pending);
    free_lists(readers, count);
    find_constants_and_twins(&values, decoder);
    return values;
}

void ptx_values_clear(PtxValues *values)
{
    free_lists(values->writers, values->register_count);
    g_free(values->blocks);
    g_free(values->constants);
    g_free(values->first_twins);
    g_free(values->made_of_twins);
    g_free(values->read_counts);
    g_free(values->is_varied);
}

static guint last_writer_before(const GArray *writers, guint index)
{
    guint low = 0, high = writers->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(writers, guint, middle) < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? g_array_index(writers, guint, low - 1) : PTX_NOWHERE;
}

static const GArray *writers_of(const PtxValues *values, guint index, guint source)
{
    const PtxOperand *operand = &values->code[index].operands[source];
    return operand->constant ? NULL : values->writers[operand->offset];
}

guint ptx_values_find_writer(const PtxValues *values, guint index, guint source)
{
    const GArray *writers = writers_of(values, index, source);
    if (!writers)
        return PTX_NOWHERE;
    guint writer = last_writer_before(writers, index);
    if (writer == PTX_NOWHERE || values->blocks[writer] != values->blocks[index])
        writer = writers->len == 1 ? g_array_index(writers, guint, 0) : PTX_NOWHERE;
    return writer == PTX_NOWHERE || writer == index || values->code[writer].is_guarded ? PTX_NOWHERE
                                                                                       : writer;
}

gboolean ptx_values_lasts(const PtxValues *values, guint index, guint source, guint later)
{
    const GArray *writers = writers_of(values, index, source);
    if (!writers)
        return TRUE;
    guint writer = last_writer_before(writers, later);
    return index < later && values->blocks[index] == values->blocks[later] &&
           (writer == PTX_NOWHERE || writer < index);
}

gboolean ptx_values_is_fixed(const PtxValues *values, guint index, guint source)
{
    const PtxOperand *operand = &values->code[index].operands[source];
    return operand->constant || !values->is_varied[operand->offset];
}

double ptx_values_get_constant(const PtxValues *values, guint index, guint source)
{
    const PtxForm *form = &values->code[index].form;
    PtxOperand known = values->code[index].operands[source];
    if (!(known.constant = find_constant(values, index, source)))
        return NAN;
    guint64 bits = ptx_read_lane(NULL, &known, 0);
    gboolean is_uneven_pair = form->type != form->types[0] && bits >> 16 != (bits & G_MAXUINT16);
    return is_uneven_pair ? NAN : ptx_real_from_bits(form->type, ptx_type_extend(form->type, bits));
}

const PtxMachineLine *ptx_values_get_machine_line(const PtxValues *values, guint index)
{
    guint line = values->code[index].line;
    return values->machine_lines && line < values->machine_lines->len
               ? &g_array_index(values->machine_lines, PtxMachineLine, line)
               : NULL;
}

PtxMade ptx_values_get_made(const PtxValues *values, guint index)
{
    const PtxMachineLine *line = ptx_values_get_machine_line(values, index);
    return line && line->made ? line->made : values->made_of_twins[values->first_twins[index]];
}
