/* Tensor cores: wmma and mma.sync, and the loads and stores of their matrices. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/tensor-sums.h"
#include "device/ptx/machine/access.h"

#include <string.h>

#define ROW_OF_HALVES 16 /* bytes in a row of ldmatrix's 8×8 */

/* The whole warp must come to these together, and on a card the others would be waited for. */
static gboolean is_whole_warp(PtxWarp *warp, PtxLanes lanes)
{
    if (lanes != PTX_ALL_LANES)
        ptx_warp_stop(warp, ptx_first_lane(lanes), PTX_DEADLOCK, NULL);
    return lanes == PTX_ALL_LANES;
}

/* D, A, B and C. With halves for A and B, wmma names only the types of D and C. */
static void find_fragments(const PtxInstruction *instruction, PtxFragment *fragments)
{
    static const PtxMatrix matrices[] = {PTX_MATRIX_C, PTX_MATRIX_A, PTX_MATRIX_B, PTX_MATRIX_C};
    const PtxType *named = instruction->form.types;
    const PtxType with_halves[] = {named[0], PTX_F16, PTX_F16, named[1]};
    for (guint i = 0; i < PTX_MOST_TYPES; i++)
        fragments[i] =
            ptx_fragment_of(instruction, i, matrices[i],
                            instruction->form.type_count == 2 ? with_halves[i] : named[i]);
}

PTX_VECTORIZED static void multiply(PtxWarp *warp, const PtxInstruction *instruction,
                                    PtxLanes lanes)
{
    if (!is_whole_warp(warp, lanes))
        return;
    gsize n = instruction->form.n, k = instruction->form.k;
    PtxFragment fragments[PTX_MOST_TYPES];
    double a[PTX_MOST_FRAGMENT_ELEMENTS], columns_of_b[PTX_MOST_FRAGMENT_ELEMENTS];
    double b[PTX_MOST_FRAGMENT_ELEMENTS], c[PTX_MOST_FRAGMENT_ELEMENTS];
    find_fragments(instruction, fragments);
    ptx_fragment_read(&fragments[1], warp->registers, a);
    ptx_fragment_read(&fragments[2], warp->registers, columns_of_b);
    ptx_fragment_read(&fragments[3], warp->registers, c);
    for (gsize column = 0; column < n; column++)
        for (gsize term = 0; term < k; term++)
            b[term * n + column] = columns_of_b[column * k + term];
    ptx_tensor_accumulate(instruction, fragments, a, b, c);
    ptx_fragment_write(&fragments[0], warp->registers, c,
                       (instruction->form.modifiers & PTX_MOD_SATFINITE) != 0);
}

static gboolean prepare_product(PtxInstruction *instruction)
{
    PtxFragment fragments[PTX_MOST_TYPES];
    find_fragments(instruction, fragments);
    for (guint i = 0; i < PTX_MOST_TYPES; i++)
        if (!ptx_fragment_is_sound(&fragments[i]))
            return FALSE;
    return instruction->form.rounding == PTX_TO_NEAREST;
}

/* The matrix is the letter that ends the row's first three words: "wmma.load.a". */
static PtxFragment moved_fragment(const PtxInstruction *instruction)
{
    gboolean is_load = instruction->result_count > 0;
    PtxMatrix matrix = is_load
                           ? (PtxMatrix)(instruction->opcode->spelling[strlen("wmma.load.")] - 'a')
                           : PTX_MATRIX_C;
    return ptx_fragment_of(instruction, is_load ? 0 : 1, matrix, instruction->form.type);
}

/* A fragment in memory. Its strides are in bits, for the sake of 4-bit numbers. */
typedef struct {
    PtxFragment fragment;
    PtxAccess access;
    guint64 starts[PTX_WARP_SIZE]; /* of each lane's run in the first tile */
    guint64 line_stride, element_stride;
    guint piece_bits; /* what one access moves: a register, or one element if they lie apart */
} Transfer;

PTX_INLINE void begin_transfer(Transfer *transfer, PtxWarp *warp, const PtxInstruction *instruction)
{
    const PtxFragment *fragment = &transfer->fragment;
    transfer->fragment = moved_fragment(instruction);
    gboolean lines_are_contiguous =
        instruction->form.is_column_major[0] == (fragment->matrix == PTX_MATRIX_B);
    guint64 stride = instruction->group_count > 2
                         ? ptx_read_lane(warp->registers, ptx_group(instruction, 2), 0)
                     : lines_are_contiguous ? fragment->length
                                            : fragment->lines;
    transfer->line_stride = fragment->bits * (lines_are_contiguous ? stride : 1);
    transfer->element_stride = fragment->bits * (lines_are_contiguous ? 1 : stride);
    transfer->piece_bits = lines_are_contiguous ? MAX(fragment->bits, 32) : MAX(fragment->bits, 8);
    ptx_access_begin(&transfer->access, warp, &instruction->operands[instruction->result_count],
                     instruction->form.spaces[0], transfer->piece_bits / 8, PTX_ALL_LANES);
    transfer->access.is_write = instruction->result_count == 0;
    FOR_EACH_LANE (lane)
        transfer->starts[lane] =
            transfer->access.addresses[lane] +
            (lane / PTX_LANES_PER_LINE * transfer->line_stride +
             (guint64)(lane % PTX_LANES_PER_LINE * fragment->run) * transfer->element_stride) /
                8;
}

/* Finds the piece that starts `bit` bits into one of the fragment's registers. */
PTX_INLINE gboolean locate_piece(Transfer *transfer, PtxWarp *warp, guint index, guint bit)
{
    const PtxFragment *fragment = &transfer->fragment;
    guint line, along;
    ptx_fragment_tile_start(fragment, index / fragment->registers_per_tile, &line, &along);
    along += index % fragment->registers_per_tile + bit / fragment->bits;
    guint64 offset = (line * transfer->line_stride + along * transfer->element_stride) / 8;
    FOR_EACH_LANE (lane)
        transfer->access.addresses[lane] = transfer->starts[lane] + offset;
    return ptx_access_locate(warp, &transfer->access);
}

PTX_VECTORIZED static void load_fragment(PtxWarp *warp, const PtxInstruction *instruction,
                                         PtxLanes lanes)
{
    if (!is_whole_warp(warp, lanes))
        return;
    Transfer transfer;
    begin_transfer(&transfer, warp, instruction);
    const PtxFragment *fragment = &transfer.fragment;
    guint distinct = fragment->tile_count * fragment->registers_per_tile;
    for (guint index = 0; index < distinct; index++) {
        guint64 values[PTX_WARP_SIZE] = {0}, piece[PTX_WARP_SIZE];
        for (guint bit = 0; bit < 32; bit += transfer.piece_bits) {
            if (!locate_piece(&transfer, warp, index, bit))
                return;
            ptx_access_gather(&transfer.access, transfer.access.bytes, 0, piece);
            FOR_EACH_LANE (lane)
                values[lane] |= piece[lane] << bit;
        }
        for (guint copy = index; copy < fragment->operand_count; copy += distinct)
            ptx_write_raw(warp->registers, &fragment->operands[copy], values, lanes);
    }
}

static void store_fragment(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    if (!is_whole_warp(warp, lanes))
        return;
    Transfer transfer;
    begin_transfer(&transfer, warp, instruction);
    const PtxFragment *fragment = &transfer.fragment;
    for (guint index = 0; index < fragment->tile_count * fragment->registers_per_tile; index++) {
        guint64 values[PTX_WARP_SIZE], piece[PTX_WARP_SIZE];
        ptx_read_raw(warp->registers, &fragment->operands[index], values);
        for (guint bit = 0; bit < 32; bit += transfer.piece_bits) {
            if (!locate_piece(&transfer, warp, index, bit))
                return;
            FOR_EACH_LANE (lane)
                piece[lane] = values[lane] >> bit;
            ptx_access_scatter(&transfer.access, transfer.access.bytes, 0, piece);
        }
    }
}

static gboolean prepare_transfer(PtxInstruction *instruction)
{
    PtxFragment fragment = moved_fragment(instruction);
    return ptx_fragment_is_sound(&fragment);
}

/* An 8×8 matrix of 16-bit elements, which is also how one register holds it. */
typedef guint16 Square[PTX_TILE_LINES][PTX_TILE_LINES];

static void transpose(Square square)
{
    for (guint row = 0; row < PTX_TILE_LINES; row++) {
        for (guint column = 0; column < row; column++) {
            guint16 kept = square[row][column];
            square[row][column] = square[column][row];
            square[column][row] = kept;
        }
    }
}

/* ldmatrix and stmatrix. Each eight lanes give the addresses of one matrix's rows. */
static void move_squares(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    gboolean is_load = instruction->result_count > 0;
    gboolean transposes = (instruction->form.modifiers & PTX_MOD_TRANSPOSE) != 0;
    guint count = instruction->operand_count - 1U;
    PtxAccess access;
    ptx_access_begin(&access, warp, &instruction->operands[instruction->result_count],
                     instruction->form.spaces[0], ROW_OF_HALVES,
                     PTX_ALL_LANES >> (PTX_WARP_SIZE - PTX_TILE_LINES * count));
    access.is_write = !is_load;
    if (!is_whole_warp(warp, lanes) || !ptx_access_locate(warp, &access))
        return;
    for (gsize i = 0; i < count; i++) {
        guint8 **rows = access.at + i * PTX_TILE_LINES;
        Square square;
        for (guint row = 0; row < PTX_TILE_LINES && is_load; row++)
            memcpy(square[row], rows[row], ROW_OF_HALVES);
        if (!is_load)
            memcpy(square, ptx_source(warp->registers, &instruction->operands[1 + i]),
                   sizeof square);
        if (transposes)
            transpose(square);
        if (is_load)
            memcpy(warp->registers + instruction->operands[i].offset, square, sizeof square);
        for (guint row = 0; row < PTX_TILE_LINES && !is_load; row++)
            memcpy(rows[row], square[row], ROW_OF_HALVES);
    }
}

static void transpose_register(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    Square square;
    memcpy(square, ptx_source(warp->registers, &instruction->operands[1]), sizeof square);
    transpose(square);
    if (is_whole_warp(warp, lanes))
        ptx_put_32(warp->registers + instruction->operands->offset, square, lanes);
}

static gboolean prepare_squares(PtxInstruction *instruction)
{
    return instruction->form.m == PTX_TILE_LINES && instruction->form.n == PTX_TILE_LINES &&
           instruction->operand_count - 1 <= PTX_WARP_SIZE / PTX_TILE_LINES;
}

#define MULTIPLIES                                                                                 \
    .execute = multiply,                                                                           \
    .heeds = PTX_MOD_SHAPE | PTX_MOD_LAYOUT | PTX_MOD_SATFINITE | PTX_MOD_ROUNDING,                \
    .traits = PTX_TRAIT_TENSOR_CORES, .prepare = prepare_product
#define TRANSFERS                                                                                  \
    .heeds = PTX_MOD_SHAPE | PTX_MOD_LAYOUT | PTX_MOD_SPACE, .role = PTX_MOVES_MATRIX,             \
    .prepare = prepare_transfer
#define SQUARES                                                                                    \
    .heeds = PTX_MOD_SHAPE | PTX_MOD_VECTOR | PTX_MOD_TRANSPOSE | PTX_MOD_SPACE,                   \
    .role = PTX_MOVES_MATRIX, .prepare = prepare_squares
#define HALF_WORDS PTX_ONLY(PTX_B16)
#define ELEMENTS (PTX_VALUES | PTX_ONLY(PTX_U4) | PTX_ONLY(PTX_S4))

const PtxOpcode ptx_tensor_opcodes[] = {
    {"mma.sync", PTX_VALUES, "T*=T*T*T*", MULTIPLIES},
    {"wmma.mma.sync", PTX_VALUES, "T*=T*T*T*", MULTIPLIES},
    {"wmma.load.a.sync", ELEMENTS, "T*=A?u", .execute = load_fragment, TRANSFERS},
    {"wmma.load.b.sync", ELEMENTS, "T*=A?u", .execute = load_fragment, TRANSFERS},
    {"wmma.load.c.sync", ELEMENTS, "T*=A?u", .execute = load_fragment, TRANSFERS},
    {"wmma.store.d.sync", ELEMENTS, "=AT*?u", .execute = store_fragment, TRANSFERS},
    {"ldmatrix.sync", HALF_WORDS, "u*=A", .execute = move_squares, SQUARES},
    {"stmatrix.sync", HALF_WORDS, "=Au*", .execute = move_squares, SQUARES},
    {"movmatrix.sync", HALF_WORDS, "u=u", .execute = transpose_register, SQUARES},
    {0},
};
