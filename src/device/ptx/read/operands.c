/* Reads an instruction's operands, as its row of the instruction set describes them. */
#include "device/ptx/read/decoder.h"

#include "device/ptx/instructions/instructions.h"

#include <string.h>

#define MOST_VECTOR_LENGTH 16
#define CONSTANT_ALIGNMENT 64

/* One value in every lane, at each width that an operand can have. */
typedef struct {
    guint64 wide[PTX_WARP_SIZE];
    guint32 narrow[PTX_WARP_SIZE];
} Constant;

PtxOperand ptx_decoder_constant(PtxDecoder *decoder, PtxType type, guint64 bits)
{
    if (type == PTX_PRED)
        bits = bits ? PTX_ALL_LANES : 0;
    Constant *constant = g_hash_table_lookup(decoder->program->constants, &bits);
    if (!constant) {
        constant = g_aligned_alloc(1, sizeof *constant, CONSTANT_ALIGNMENT);
        FOR_EACH_LANE (lane) {
            constant->wide[lane] = bits;
            constant->narrow[lane] = (guint32)bits;
        }
        g_hash_table_add(decoder->program->constants, constant);
    }
    gboolean is_wide = ptx_type_bytes(type) > 4;
    return (PtxOperand){
        .constant = is_wide ? (const void *)constant->wide : constant->narrow,
        .lane_bytes = type == PTX_PRED ? 0
                      : is_wide        ? 8
                                       : 4,
        .type = type,
    };
}

static void add_register(PtxDecoder *decoder, const PtxBinding *binding, PtxType type,
                         GArray *operands)
{
    if ((binding->type == PTX_PRED) != (type == PTX_PRED))
        ptx_decoder_note_lack(decoder, NULL);
    for (guint part = 0; part < (binding->type == PTX_B128 ? 2U : 1U); part++) {
        PtxOperand operand = {
            .offset = binding->number + part,
            .lane_bytes = decoder->lane_bytes->data[binding->number],
            .type = type,
        };
        g_array_append_val(operands, operand);
    }
}

static guint64 shared_address(PtxDecoder *decoder, PtxSharedArray *shared)
{
    PtxProgram *program = decoder->program;
    if (!shared->lot && program->lot_count == PTX_LOT_COUNT / 2) {
        ptx_decoder_note_lack(decoder, "thousands of shared arrays");
        return 0;
    }
    if (!shared->lot)
        shared->lot = program->lot_count++;
    g_ptr_array_add(decoder->definition->function.shared, shared);
    return PTX_LOT_START(shared->lot);
}

/* Where a variable or a function is, within its own state space. */
typedef struct {
    PtxSpace space;
    guint64 address; /* in local memory, from the start of the function's stack */
} Symbol;

static const PtxShape *find_shape(PtxDecoder *decoder, const char *name)
{
    PtxDebugInfo *info = ptx_module_get_debug_info(decoder->definition->module, decoder->program);
    return info ? ptx_debug_info_find_shape(info, name) : NULL;
}

static gboolean find_symbol(PtxDecoder *decoder, const char *name, const PtxBinding *binding,
                            Symbol *symbol)
{
    const PtxSymbol *outer =
        binding ? NULL
                : ptx_program_find_symbol(decoder->program, decoder->definition->module, name);
    PtxSharedArray *shared = binding ? binding->shared : outer ? outer->shared : NULL;
    if (shared && !shared->shape)
        shared->shape = find_shape(decoder, name);
    if (outer && outer->global && !outer->global->shape)
        outer->global->shape = find_shape(decoder, name);
    if (shared)
        *symbol = (Symbol){.space = PTX_SHARED, .address = shared_address(decoder, shared)};
    else if (binding && binding->kind == PTX_IS_ON_STACK)
        *symbol = (Symbol){.space = PTX_LOCAL, .address = binding->number};
    else if (binding && binding->kind == PTX_IS_ARGUMENT)
        *symbol = (Symbol){.space = PTX_PARAMETER, .address = binding->number};
    else if (outer && outer->global)
        *symbol = (Symbol){.space = PTX_GLOBAL, .address = outer->global->variable.address};
    else if (outer)
        *symbol = (Symbol){.space = PTX_GLOBAL, .address = outer->definition->function.address};
    else
        return FALSE;
    return TRUE;
}

/* What differs from thread to thread is first put into a register of its own. */
static PtxOperand compute_first(PtxDecoder *decoder, const PtxOpcode *opcode, PtxType type,
                                guint64 argument)
{
    PtxOperand operands[] = {ptx_decoder_new_register(decoder, type),
                             ptx_decoder_constant(decoder, PTX_U32, argument)};
    if (type == PTX_B128)
        ptx_decoder_note_lack(decoder, NULL);
    ptx_decoder_emit(decoder,
                     (PtxInstruction){.opcode = opcode, .result_count = 1, .operand_count = 2},
                     operands);
    return operands[0];
}

static gboolean read_named_source(PtxDecoder *decoder, PtxType type, GArray *operands,
                                  GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    const char *name = ptx_lexer_take_text(lexer, decoder->program->strings);
    const PtxBinding *binding = ptx_decoder_find(decoder, name);
    if (binding && binding->kind == PTX_IS_REGISTER) {
        add_register(decoder, binding, type, operands);
        g_array_index(operands, PtxOperand, operands->len - 1).variable =
            ptx_decoder_find_variable(decoder, name);
        return TRUE;
    }
    char axis = '\0';
    if (lexer->kind == PTX_DIRECTIVE && lexer->length == 1)
        axis = *ptx_lexer_take_text(lexer, decoder->program->strings);
    gint64 offset;
    if (!ptx_lexer_read_offset(lexer, &offset, error))
        return FALSE;

    Symbol symbol;
    guint special;
    PtxTraits traits;
    PtxOperand operand = ptx_decoder_constant(decoder, type, 0);
    if (g_str_equal(name, "WARP_SZ")) {
        operand = ptx_decoder_constant(decoder, type, PTX_WARP_SIZE);
    } else if (ptx_special_register_find(name, axis, &special, &traits)) {
        operand = compute_first(decoder, &ptx_read_special_register, type, special);
        decoder->definition->function.traits |= traits;
    } else if (!find_symbol(decoder, name, binding, &symbol)) {
        ptx_decoder_note_lack(decoder, name);
    } else if (symbol.space == PTX_LOCAL) {
        operand = compute_first(decoder, &ptx_read_stack_address, type, symbol.address + offset);
    } else {
        operand = ptx_decoder_constant(decoder, type, symbol.address + offset);
    }
    g_array_append_val(operands, operand);
    return TRUE;
}

gboolean ptx_decoder_read_source(PtxDecoder *decoder, PtxType type, GArray *operands,
                                 GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    gboolean is_negated = ptx_lexer_take_mark(lexer, '!');
    if (lexer->kind == PTX_NAME) {
        if (!read_named_source(decoder, type, operands, error))
            return FALSE;
    } else {
        PtxLiteral literal;
        if (!ptx_lexer_expect_literal(lexer, &literal, error))
            return FALSE;
        PtxOperand constant = ptx_decoder_constant(decoder, type, ptx_literal_as(literal, type));
        g_array_append_val(operands, constant);
    }
    g_array_index(operands, PtxOperand, operands->len - 1).is_negated = is_negated;
    return TRUE;
}

static gboolean read_result(PtxDecoder *decoder, PtxType type, GArray *operands, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    if (lexer->kind != PTX_NAME)
        return ptx_lexer_fail(lexer, "a register", error);
    const char *name = ptx_lexer_take_text(lexer, decoder->program->strings);
    const PtxBinding *binding = ptx_decoder_find(decoder, name);
    if (binding && binding->kind == PTX_IS_REGISTER) {
        add_register(decoder, binding, type, operands);
        return TRUE;
    }
    if (!g_str_equal(name, "_"))
        ptx_decoder_note_lack(decoder, name);
    PtxOperand unused = ptx_decoder_new_register(decoder, type);
    g_array_append_val(operands, unused);
    return TRUE;
}

/* `space` is the instruction's. A variable's name makes it that variable's. */
static gboolean read_address(PtxDecoder *decoder, PtxSpace *space, GArray *operands, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    if (!ptx_lexer_expect_mark(lexer, '[', error))
        return FALSE;
    PtxLexer ahead = *lexer;
    const char *name = ptx_lexer_take_text(&ahead, decoder->program->strings);
    Symbol symbol;
    if (lexer->kind == PTX_NAME &&
        find_symbol(decoder, name, ptx_decoder_find(decoder, name), &symbol)) {
        PtxOperand constant = ptx_decoder_constant(decoder, PTX_U64, symbol.address);
        constant.is_in_frame = symbol.space == PTX_LOCAL;
        g_array_append_val(operands, constant);
        *space = symbol.space;
        *lexer = ahead;
    } else if (!ptx_decoder_read_source(decoder, PTX_U64, operands, error)) {
        return FALSE;
    }
    PtxOperand *address = &g_array_index(operands, PtxOperand, operands->len - 1);
    address->is_address = TRUE;
    /* A texture's coordinates follow within its brackets. */
    return ptx_lexer_read_offset(lexer, &address->displacement, error) &&
           (ptx_lexer_is_mark(lexer, ',') || ptx_lexer_expect_mark(lexer, ']', error));
}

static gboolean read_values(PtxDecoder *decoder, PtxType type, const char *marks,
                            gboolean is_result, GArray *operands, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    gboolean (*read)(PtxDecoder *, PtxType, GArray *, GError **) =
        is_result ? read_result : ptx_decoder_read_source;
    guint first = operands->len;
    gboolean is_braced = ptx_lexer_take_mark(lexer, '{');
    do {
        if (!read(decoder, type, operands, error))
            return FALSE;
    } while (is_braced && ptx_lexer_take_mark(lexer, ','));
    if (is_braced && !ptx_lexer_expect_mark(lexer, '}', error))
        return FALSE;
    if (operands->len - first > (marks[0] == '*' ? MOST_VECTOR_LENGTH : 1))
        ptx_decoder_note_lack(decoder, NULL);
    if (marks[0] == '|' && ptx_lexer_take_mark(lexer, '|'))
        return read(decoder, PTX_PRED, operands, error);
    ptx_lexer_take_mark(lexer, ']');
    return TRUE;
}

static PtxType type_of_letter(char letter, const PtxForm *form)
{
    switch (letter) {
    case 'T':
        return form->types[0] == PTX_B128 ? PTX_B64 : form->types[0];
    case 'S':
        return form->types[1];
    case 'W':
        return ptx_type_is(form->type, PTX_SIGNED) ? PTX_S64 : PTX_U64;
    case 'p':
        return PTX_PRED;
    case 's':
        return PTX_S32;
    case 'q':
        return PTX_U64;
    case 'f':
        return PTX_F32;
    default:
        return PTX_U32;
    }
}

/* `ahead` is at the comma before the next. */
static gboolean one_operand_remains(PtxLexer ahead)
{
    do
        ptx_lexer_advance(&ahead);
    while (ahead.kind != PTX_END && !ptx_lexer_is_mark(&ahead, ',') &&
           !ptx_lexer_is_mark(&ahead, ';'));
    return !ptx_lexer_is_mark(&ahead, ',');
}

static gboolean read_groups(PtxDecoder *decoder, PtxInstruction *instruction, GArray *operands,
                            GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    const char *letters = instruction->opcode->operands;
    gboolean is_result = TRUE, is_optional = FALSE;
    guint addresses = 0;
    for (; *letters && !decoder->lack; letters++) {
        is_result &= *letters != '=';
        is_optional |= *letters == '?';
        if (*letters == '~' && one_operand_remains(*lexer))
            letters += 2;
        if (!g_ascii_isalpha(*letters))
            continue;
        if (ptx_lexer_is_mark(lexer, ';') ||
            (instruction->group_count > 0 && !ptx_lexer_take_mark(lexer, ','))) {
            if (!is_optional)
                ptx_decoder_note_lack(decoder, NULL);
            break;
        }
        guint first = operands->len;
        PtxSpace *space = &instruction->form.spaces[MIN(addresses, 1)];
        addresses += *letters == 'A';
        if (*letters == 'A' ? !read_address(decoder, space, operands, error)
                            : !read_values(decoder, type_of_letter(*letters, &instruction->form),
                                           letters + 1, is_result, operands, error))
            return FALSE;
        if (*letters == 'A' && operands->len != first + 1)
            ptx_decoder_note_lack(decoder, NULL);
        instruction->group_sizes[instruction->group_count++] = (guint8)(operands->len - first);
        if (is_result)
            instruction->result_count = (guint8)operands->len;
    }
    return TRUE;
}

gboolean ptx_decoder_read_operands(PtxDecoder *decoder, PtxInstruction *instruction, GError **error)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    /* Inline assembly can hold any syntax that ptxas knows, so a surprise is our limit. */
    if (!read_groups(decoder, instruction, operands, NULL) ||
        !ptx_lexer_is_mark(&decoder->lexer, ';'))
        ptx_decoder_note_lack(decoder, NULL);
    instruction->operand_count = (guint8)operands->len;
    if (decoder->lack) {
        ptx_decoder_emit_lack(decoder, *instruction);
    } else {
        PtxOperand *all = (gpointer)operands->data;
        ptx_decoder_mark_stack_operands(decoder, instruction, all);
        ptx_decoder_emit(decoder, *instruction, all);
    }
    return ptx_lexer_skip_statement(&decoder->lexer, error);
}
