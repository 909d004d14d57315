/* Decodes a function: walks its body, and then hands the code to the passes that finish it. */
#include "device/ptx/read/decoder.h"

#include "device/ptx/instructions/instructions.h"

#define MOST_NESTING 256
#define MOST_INSTRUCTIONS (1U << 22) /* keeps every offset within a frame below 2³² */

static const PtxSource unknown_source = {0};

/* "1 12 5": a file's number, a line and a column. `key` stands for all three. */
static gboolean read_position(PtxDecoder *decoder, PtxSource *source, guint64 *key, GError **error)
{
    guint64 file, line, column;
    if (!ptx_lexer_expect_count(&decoder->lexer, G_MAXUINT16, &file, error) ||
        !ptx_lexer_expect_count(&decoder->lexer, G_MAXUINT32, &line, error) ||
        !ptx_lexer_expect_count(&decoder->lexer, G_MAXUINT32, &column, error))
        return FALSE;
    *source = (PtxSource){
        .file = g_hash_table_lookup(decoder->definition->module->files, GUINT_TO_POINTER(file)),
        .line = (guint)line,
    };
    *key = file << 48 | (column & G_MAXUINT16) << 32 | line;
    return TRUE;
}

/* ".loc 2 440 9, function_name $L__info_string1, inlined_at 1 11 68". The call that it names had
 * a .loc of its own just before, which says where that in turn was inlined. */
static gboolean read_location(PtxDecoder *decoder, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    PtxSource source, call;
    guint64 key, call_key;
    if (!read_position(decoder, &source, &key, error))
        return FALSE;
    if (ptx_lexer_is_mark(lexer, ',')) {
        while (lexer->kind != PTX_END && !ptx_lexer_take(lexer, PTX_NAME, "inlined_at"))
            ptx_lexer_advance(lexer);
        if (!read_position(decoder, &call, &call_key, error))
            return FALSE;
        source.inlined_at = g_hash_table_lookup(decoder->sources, &call_key);
        if (!source.inlined_at)
            source.inlined_at = ptx_program_keep_source(decoder->program, call);
    }
    decoder->source = ptx_program_keep_source(decoder->program, source);
    g_hash_table_insert(decoder->sources, g_memdup2(&key, sizeof key), (gpointer)decoder->source);
    return TRUE;
}

static gboolean read_label(PtxDecoder *decoder, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    const char *name = ptx_lexer_take_text(lexer, decoder->program->strings);
    ptx_lexer_advance(lexer);
    if (ptx_lexer_is(lexer, PTX_DIRECTIVE, "callprototype") ||
        ptx_lexer_is(lexer, PTX_DIRECTIVE, "calltargets"))
        return ptx_lexer_skip_statement(lexer, error);
    if (!ptx_lexer_take(lexer, PTX_DIRECTIVE, "branchtargets")) {
        ptx_decoder_bind(decoder, name,
                         (PtxBinding){.kind = PTX_IS_LABEL, .number = decoder->code->len});
        return TRUE;
    }
    GPtrArray *labels = g_ptr_array_new();
    do
        g_ptr_array_add(labels, (char *)ptx_lexer_take_text(lexer, decoder->program->strings));
    while (ptx_lexer_take_mark(lexer, ','));
    ptx_decoder_bind(decoder, name, (PtxBinding){.kind = PTX_IS_LABEL_LIST, .labels = labels});
    return ptx_lexer_expect_mark(lexer, ';', error);
}

static gboolean read_statement(PtxDecoder *decoder, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    if (ptx_lexer_take_mark(lexer, ';'))
        return TRUE;
    if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "loc"))
        return read_location(decoder, error);
    if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "reg"))
        return ptx_decoder_declare(decoder, PTX_GENERIC, TRUE, error);
    if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "local") ||
        ptx_lexer_take(lexer, PTX_DIRECTIVE, "param"))
        return ptx_decoder_declare(decoder, PTX_LOCAL, FALSE, error);
    if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "shared"))
        return ptx_decoder_declare(decoder, PTX_SHARED, FALSE, error);
    /* A .pragma, or a declaration whose name stays unknown until it is used. */
    if (lexer->kind == PTX_DIRECTIVE)
        return ptx_lexer_skip_statement(lexer, error);
    PtxLexer ahead = *lexer;
    ptx_lexer_advance(&ahead);
    return lexer->kind == PTX_NAME && ptx_lexer_is_mark(&ahead, ':')
               ? read_label(decoder, error)
               : ptx_decoder_read_instruction(decoder, error);
}

static void bind_slots(PtxDecoder *decoder, const GArray *slots, gboolean are_arguments)
{
    for (guint i = 0; i < slots->len; i++) {
        PtxSlot slot = g_array_index(slots, PtxSlot, i);
        ptx_decoder_bind(decoder, slot.name,
                         (PtxBinding){.kind = are_arguments ? PTX_IS_ARGUMENT : PTX_IS_ON_STACK,
                                      .number = slot.offset,
                                      .size = slot.size});
    }
}

static gboolean read_body(PtxDecoder *decoder, GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    PtxFunction *function = &decoder->definition->function;
    ptx_decoder_enter(decoder);
    bind_slots(decoder, function->parameters, function->is_kernel);
    bind_slots(decoder, function->results, FALSE);
    decoder->stack_bytes = function->is_kernel ? 0 : decoder->definition->parameter_bytes;
    function->stack_bytes = (guint)ptx_align(decoder->stack_bytes, PTX_STACK_ALIGNMENT);
    if (decoder->definition->needs_clusters) {
        decoder->lack = "__cluster_dims__";
        ptx_decoder_emit_lack(decoder, (PtxInstruction){0});
    }
    guint depth = 0;
    do {
        if (depth > MOST_NESTING || decoder->code->len > MOST_INSTRUCTIONS ||
            decoder->lane_bytes->len > MOST_INSTRUCTIONS)
            return ptx_lexer_fail(lexer, "a smaller function", error);
        if (ptx_lexer_take_mark(lexer, '{')) {
            ptx_decoder_enter(decoder);
            depth++;
        } else if (ptx_lexer_take_mark(lexer, '}')) {
            ptx_decoder_leave(decoder, NULL);
            depth--;
        } else if (!read_statement(decoder, error)) {
            return FALSE;
        }
    } while (depth > 0);
    ptx_decoder_emit(decoder, (PtxInstruction){.opcode = &ptx_return}, NULL);
    return ptx_decoder_leave(decoder, error);
}

static gboolean *find_leaders(const GArray *code)
{
    gboolean *leaders = g_new0(gboolean, code->len + 1);
    leaders[0] = TRUE;
    for (guint i = 0; i < code->len; i++) {
        const PtxInstruction *instruction = &g_array_index(code, PtxInstruction, i);
        PtxRole role = instruction->opcode->role;
        if (role == PTX_BRANCHES)
            leaders[instruction->target_index] = TRUE;
        if (role == PTX_BRANCHES || role == PTX_LEAVES)
            leaders[i + 1] = TRUE;
    }
    return leaders;
}

static void survey(PtxFunction *function)
{
    for (guint i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->code[i];
        function->traits |= ptx_instruction_traits(instruction);
        if (instruction->opcode == &ptx_stop_for_lack && !function->first_lack)
            function->first_lack = instruction;
    }
}

gboolean ptx_definition_decode(PtxDefinition *definition, PtxProgram *program, GError **error)
{
    PtxFunction *function = &definition->function;
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(PtxInstruction));
    g_autoptr(GByteArray) lane_bytes = g_byte_array_new();
    g_autoptr(GHashTable) sources =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    PtxDecoder decoder = {
        .program = program,
        .definition = definition,
        .lexer = definition->body,
        .code = code,
        .lane_bytes = lane_bytes,
        .source = &unknown_source,
        .sources = sources,
        .variables = variables,
    };
    if (!function->callees) {
        function->callees = g_ptr_array_new();
        function->shared = g_ptr_array_new();
    }
    ptx_decoder_begin_variables(&decoder);
    if (!read_body(&decoder, error)) {
        while (decoder.nesting)
            ptx_decoder_leave(&decoder, NULL);
        return FALSE;
    }
    /* With -G, ptxas keeps every instruction as it is. */
    if (!ptx_module_get_debug_info(definition->module, program)) {
        g_autofree gboolean *first_leaders = find_leaders(code);
        ptx_decoder_fuse(&decoder, first_leaders);
    }
    g_autofree gboolean *leaders = find_leaders(code);
    ptx_decoder_place_registers(&decoder, leaders);
    ptx_decoder_order_code(&decoder, leaders);
    survey(function);
    return TRUE;
}
