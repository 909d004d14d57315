/* Gives each register its place in a function's frame.
 *
 * PTX has a new register for nearly every value, and a warp's worth of them all would not fit the
 * CPU's cache. Most live within one basic block, and those take turns at a few places. That is safe
 * under divergence, since a write changes only the lanes that make it. */
#include "device/ptx/read/decoder.h"

#define FRAME_ALIGNMENT 64

typedef struct {
    gboolean is_seen, is_read, is_placed;
    gboolean is_lasting; /* it may hold a value from before its basic block */
    guint block, last_use;
    guint32 offset;
} Register;

/* Predicates, 32-bit registers and 64-bit registers, each with its own places. */
#define WIDTH_COUNT 3

typedef struct {
    PtxDecoder *decoder;
    Register *registers;
    GArray *spare[WIDTH_COUNT]; /* offsets */
    guint32 end;
} Placing;

/* The guard counts as one more source. NULL for a constant. */
static PtxOperand *register_operand(PtxInstruction *instruction, guint index)
{
    PtxOperand *operand =
        index < instruction->operand_count ? &instruction->operands[index] : &instruction->guard;
    return operand->constant ? NULL : operand;
}

static guint count_operands(const PtxInstruction *instruction)
{
    return instruction->operand_count + instruction->is_guarded;
}

static void find_lives(Placing *placing, const gboolean *leaders)
{
    GArray *code = placing->decoder->code;
    for (guint i = 0, block = 0; i < code->len; i++) {
        PtxInstruction *instruction = &g_array_index(code, PtxInstruction, i);
        block += leaders[i];
        /* Backwards, so that the sources come before the results. */
        for (guint j = count_operands(instruction); j-- > 0;) {
            const PtxOperand *operand = register_operand(instruction, j);
            if (!operand)
                continue;
            Register *each = &placing->registers[operand->offset];
            gboolean is_read = j >= instruction->result_count;
            each->is_lasting |=
                each->is_seen ? each->block != block : is_read || instruction->is_guarded;
            each->is_read |= is_read;
            each->is_seen = TRUE;
            each->block = block;
            each->last_use = i;
        }
    }
}

static void place(Placing *placing, guint number)
{
    guint lane_bytes = placing->decoder->lane_bytes->data[number];
    GArray *spare = placing->spare[lane_bytes / 4];
    Register *each = &placing->registers[number];
    if (spare->len > 0) {
        each->offset = g_array_index(spare, guint32, spare->len - 1);
        g_array_set_size(spare, spare->len - 1);
    } else {
        each->offset = (guint32)ptx_align(placing->end, lane_bytes ? FRAME_ALIGNMENT : 1);
        placing->end =
            each->offset + (lane_bytes ? lane_bytes * PTX_WARP_SIZE : (guint)sizeof(PtxLanes));
    }
    each->is_placed = TRUE;
}

static void place_lasting(Placing *placing)
{
    const GByteArray *widths = placing->decoder->lane_bytes;
    for (guint width = 0; width < WIDTH_COUNT; width++)
        for (guint number = 0; number < widths->len; number++)
            if (placing->registers[number].is_lasting && widths->data[number] / 4 == width)
                place(placing, number);
}

static void place_in_instruction(Placing *placing, PtxInstruction *instruction, guint index)
{
    instruction->result_is_unused = TRUE;
    for (guint j = 0; j < instruction->result_count; j++) {
        guint number = instruction->operands[j].offset;
        instruction->result_is_unused &= !placing->registers[number].is_read;
        if (!placing->registers[number].is_placed)
            place(placing, number);
    }
    for (guint j = 0; j < count_operands(instruction); j++) {
        PtxOperand *operand = register_operand(instruction, j);
        if (!operand)
            continue;
        Register *each = &placing->registers[operand->offset];
        operand->offset = each->offset;
        if (!each->is_lasting && each->is_placed && each->last_use == index) {
            g_array_append_val(placing->spare[operand->lane_bytes / 4], each->offset);
            each->is_placed = FALSE;
        }
    }
}

void ptx_decoder_place_registers(PtxDecoder *decoder, const gboolean *leaders)
{
    PtxFunction *function = &decoder->definition->function;
    g_autofree Register *registers = g_new0(Register, decoder->lane_bytes->len);
    Placing placing = {.decoder = decoder, .registers = registers};
    for (guint width = 0; width < WIDTH_COUNT; width++)
        placing.spare[width] = g_array_new(FALSE, FALSE, sizeof(guint32));

    find_lives(&placing, leaders);
    place_lasting(&placing);
    function->lasting_bytes = placing.end;
    for (guint i = 0; i < decoder->code->len; i++)
        place_in_instruction(&placing, &g_array_index(decoder->code, PtxInstruction, i), i);
    function->register_bytes = (guint)ptx_align(placing.end + 1, FRAME_ALIGNMENT);

    for (guint width = 0; width < WIDTH_COUNT; width++)
        g_array_unref(placing.spare[width]);
}
