/* Reads one instruction: finds its row of the instruction set, and adds it to the function. One
 * that the emulator lacks becomes an instruction that stops the launch and says so. */
#include "device/ptx/read/decoder.h"

#include "device/ptx/instructions/instructions.h"

#include <string.h>

void ptx_decoder_note_lack(PtxDecoder *decoder, const char *lack)
{
    if (!decoder->lack)
        decoder->lack = lack ? lack : decoder->spelling;
}

void ptx_decoder_emit_lack(PtxDecoder *decoder, PtxInstruction instruction)
{
    PtxInstruction lack = {
        .execute = ptx_stop_for_lack.execute,
        .guard = instruction.guard,
        .is_guarded = instruction.is_guarded,
        .lack = decoder->lack,
        .opcode = &ptx_stop_for_lack,
        .source = decoder->source,
    };
    g_array_append_val(decoder->code, lack);
}

void ptx_decoder_emit(PtxDecoder *decoder, PtxInstruction instruction, const PtxOperand *operands)
{
    PtxFunction *function = &decoder->definition->function;
    const PtxOpcode *opcode = instruction.opcode;
    gsize bytes = instruction.operand_count * sizeof *operands;
    instruction.operands = ptx_program_allocate(decoder->program, bytes);
    if (bytes > 0)
        memcpy(instruction.operands, operands, bytes);
    /* Only a kernel has its parameters in a memory of their own. */
    if (!function->is_kernel && instruction.form.spaces[0] == PTX_PARAMETER)
        instruction.form.spaces[0] = PTX_LOCAL;
    instruction.source = decoder->source;
    instruction.execute = opcode->execute ? opcode->execute : ptx_execute_by_lane;
    if (opcode->prepare && !opcode->prepare(&instruction)) {
        ptx_decoder_note_lack(decoder, NULL);
        ptx_decoder_emit_lack(decoder, instruction);
        return;
    }
    if (instruction.execute == ptx_execute_by_lane)
        ptx_choose_vector_form(&instruction, decoder->spelling);
    g_array_append_val(decoder->code, instruction);
}

static void emit_jump(PtxDecoder *decoder, PtxInstruction instruction, const PtxOperand *operands,
                      const char *label)
{
    PtxJump jump = {.instruction = decoder->code->len, .label = label};
    g_array_append_val(decoder->nesting->jumps, jump);
    ptx_decoder_emit(decoder, instruction, operands);
}

static gboolean read_branch(PtxDecoder *decoder, PtxInstruction instruction, GError **error)
{
    instruction.opcode = &ptx_branch;
    emit_jump(decoder, instruction, NULL,
              ptx_lexer_take_text(&decoder->lexer, decoder->program->strings));
    return ptx_lexer_expect_mark(&decoder->lexer, ';', error);
}

/* A switch's table becomes one branch for each case. */
static gboolean read_table_branch(PtxDecoder *decoder, PtxInstruction instruction, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    g_autoptr(GArray) index = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    if (!ptx_decoder_read_source(decoder, PTX_U32, index, error) ||
        !ptx_lexer_expect_mark(lexer, ',', error))
        return FALSE;
    const PtxBinding *list =
        ptx_decoder_find(decoder, ptx_lexer_take_text(lexer, decoder->program->strings));
    if (!list || list->kind != PTX_IS_LABEL_LIST || decoder->lack)
        return ptx_lexer_fail(lexer, "an index and a list of labels before this", error);
    instruction.opcode = &ptx_branch_if_equal;
    instruction.operand_count = 2;
    for (guint i = 0; i < list->labels->len; i++) {
        PtxOperand operands[] = {g_array_index(index, PtxOperand, 0),
                                 ptx_decoder_constant(decoder, PTX_U32, i)};
        emit_jump(decoder, instruction, operands, list->labels->pdata[i]);
    }
    return ptx_lexer_expect_mark(lexer, ';', error);
}

/* "(param0, param1)", if it is there. */
static GArray *read_slots(PtxDecoder *decoder)
{
    PtxLexer *lexer = &decoder->lexer;
    GArray *slots = ptx_program_new_array(decoder->program, sizeof(PtxSlot));
    if (!ptx_lexer_take_mark(lexer, '('))
        return slots;
    while (lexer->kind == PTX_NAME) {
        const char *name = ptx_lexer_take_text(lexer, decoder->program->strings);
        const PtxBinding *binding = ptx_decoder_find(decoder, name);
        if (!binding || binding->kind != PTX_IS_ON_STACK)
            break;
        PtxSlot slot = {.name = name, .offset = binding->number, .size = binding->size};
        g_array_append_val(slots, slot);
        ptx_lexer_take_mark(lexer, ',');
    }
    if (!ptx_lexer_take_mark(lexer, ')'))
        ptx_decoder_note_lack(decoder, NULL);
    ptx_lexer_take_mark(lexer, ',');
    return slots;
}

static gboolean read_call(PtxDecoder *decoder, PtxInstruction instruction, GError **error)
{
    PtxFunction *caller = &decoder->definition->function;
    PtxCall *call = ptx_program_allocate(decoder->program, sizeof *call);
    call->results = read_slots(decoder);
    PtxLexer at_callee = decoder->lexer;
    const char *name = ptx_lexer_take_text(&decoder->lexer, decoder->program->strings);
    const PtxSymbol *symbol =
        ptx_program_find_symbol(decoder->program, decoder->definition->module, name);
    g_autoptr(GArray) pointer = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    instruction.opcode = &ptx_call;
    if (symbol && symbol->definition && !symbol->definition->function.is_kernel) {
        call->callee = &symbol->definition->function;
        g_ptr_array_add(caller->callees, call->callee);
    } else if (ptx_decoder_find(decoder, name)) {
        decoder->lexer = at_callee;
        if (!ptx_decoder_read_source(decoder, PTX_U64, pointer, error))
            return FALSE;
        instruction.operand_count = 1;
        caller->calls_by_pointer = TRUE;
        caller->traits |= PTX_TRAIT_READS_HARDWARE;
    } else if (!(instruction.opcode = ptx_library_function_find(name))) {
        ptx_decoder_note_lack(decoder, name);
    }
    ptx_lexer_take_mark(&decoder->lexer, ',');
    call->arguments = read_slots(decoder);
    instruction.call = call;
    if (decoder->lack)
        ptx_decoder_emit_lack(decoder, instruction);
    else
        ptx_decoder_emit(decoder, instruction, (const PtxOperand *)(gconstpointer)pointer->data);
    return ptx_lexer_skip_statement(&decoder->lexer, error);
}

static gboolean read_guard(PtxDecoder *decoder, PtxInstruction *instruction, GError **error)
{
    g_autoptr(GArray) guard = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    if (!ptx_decoder_read_source(decoder, PTX_PRED, guard, error))
        return FALSE;
    instruction->guard = g_array_index(guard, PtxOperand, 0);
    instruction->is_guarded = TRUE;
    return !decoder->lack || ptx_lexer_fail(&decoder->lexer, "a predicate before this", error);
}

static const char *read_spelling(PtxDecoder *decoder)
{
    PtxLexer *lexer = &decoder->lexer;
    g_autoptr(GString) spelling = g_string_new_len(lexer->start, (gssize)lexer->length);
    for (ptx_lexer_advance(lexer); lexer->kind == PTX_DIRECTIVE; ptx_lexer_advance(lexer))
        g_string_append_len(spelling, lexer->start - 1, (gssize)lexer->length + 1);
    return g_string_chunk_insert_const(decoder->program->strings, spelling->str);
}

static gboolean has_opcode(const char *spelling, const char *opcode)
{
    gsize length = strlen(opcode);
    return strncmp(spelling, opcode, length) == 0 && (!spelling[length] || spelling[length] == '.');
}

gboolean ptx_decoder_read_instruction(PtxDecoder *decoder, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    PtxInstruction instruction = {0};
    decoder->lack = NULL;
    decoder->spelling = "@";
    if (ptx_lexer_take_mark(lexer, '@') && !read_guard(decoder, &instruction, error))
        return FALSE;
    if (lexer->kind != PTX_NAME)
        return ptx_lexer_fail(lexer, "an instruction", error);
    guint line = lexer->line;
    const char *spelling = decoder->spelling = read_spelling(decoder);

    if (has_opcode(spelling, "bra"))
        return read_branch(decoder, instruction, error);
    if (has_opcode(spelling, "brx.idx"))
        return read_table_branch(decoder, instruction, error);
    if (has_opcode(spelling, "call"))
        return read_call(decoder, instruction, error);
    instruction.line = line;
    if ((instruction.opcode = ptx_opcode_find(spelling, &instruction.form)))
        return ptx_decoder_read_operands(decoder, &instruction, error);
    ptx_decoder_note_lack(decoder, NULL);
    ptx_decoder_emit_lack(decoder, instruction);
    return ptx_lexer_skip_statement(lexer, error);
}
