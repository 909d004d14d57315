/* The names within a function: registers, variables and labels, in nested braces. */
#include "device/ptx/read/decoder.h"

#include "base/errors.h"

#include <string.h>

static void binding_free(gpointer data)
{
    PtxBinding *binding = data;
    g_clear_pointer(&binding->labels, g_ptr_array_unref);
    g_free(binding);
}

void ptx_decoder_enter(PtxDecoder *decoder)
{
    PtxNesting *nesting = g_new(PtxNesting, 1);
    *nesting = (PtxNesting){
        .outer = decoder->nesting,
        .bindings = g_hash_table_new_full(NULL, NULL, NULL, binding_free),
        .jumps = g_array_new(FALSE, FALSE, sizeof(PtxJump)),
        .stack_bytes = decoder->stack_bytes,
    };
    decoder->nesting = nesting;
}

gboolean ptx_decoder_leave(PtxDecoder *decoder, GError **error)
{
    g_autofree PtxNesting *nesting = decoder->nesting;
    g_autoptr(GHashTable) bindings = nesting->bindings;
    g_autoptr(GArray) jumps = nesting->jumps;
    decoder->nesting = nesting->outer;
    decoder->stack_bytes = nesting->stack_bytes;
    for (guint i = 0; i < jumps->len; i++) {
        PtxJump jump = g_array_index(jumps, PtxJump, i);
        const PtxBinding *label = g_hash_table_lookup(bindings, jump.label);
        if (label && label->kind == PTX_IS_LABEL)
            g_array_index(decoder->code, PtxInstruction, jump.instruction).target_index =
                label->number;
        else if (nesting->outer)
            g_array_append_val(nesting->outer->jumps, jump);
        else
            return fail_at_line(error, "PTX", decoder->lexer.line, "there is no label %s.",
                                jump.label);
    }
    return TRUE;
}

static const PtxBinding *bind_in(PtxNesting *nesting, const char *name, PtxBinding binding)
{
    PtxBinding *kept = g_memdup2(&binding, sizeof binding);
    g_hash_table_insert(nesting->bindings, (char *)name, kept);
    return kept;
}

void ptx_decoder_bind(PtxDecoder *decoder, const char *name, PtxBinding binding)
{
    bind_in(decoder->nesting, name, binding);
}

/* A register of 128 bits is two of 64, with numbers in a row. */
PtxOperand ptx_decoder_new_register(PtxDecoder *decoder, PtxType type)
{
    PtxOperand operand = {
        .offset = decoder->lane_bytes->len,
        .lane_bytes = type == PTX_PRED ? 0 : CLAMP(ptx_type_bytes(type), 4, 8),
        .type = type,
    };
    for (int part = 0; part < (type == PTX_B128 ? 2 : 1); part++)
        g_byte_array_append(decoder->lane_bytes, &operand.lane_bytes, 1);
    return operand;
}

static PtxBinding bind_new_register(PtxDecoder *decoder, PtxType type)
{
    return (PtxBinding){.kind = PTX_IS_REGISTER,
                        .type = type,
                        .number = ptx_decoder_new_register(decoder, type).offset};
}

/* A series is bound under its name and "<", which no other name can hold. */
static const char *series_key(PtxDecoder *decoder, const char *name, gsize length)
{
    g_autofree char *key = g_strdup_printf("%.*s<", (int)length, name);
    return g_string_chunk_insert_const(decoder->program->strings, key);
}

/* A register of a series comes to exist when it is first named. */
const PtxBinding *ptx_decoder_find(PtxDecoder *decoder, const char *name)
{
    gsize stem = strlen(name);
    while (stem > 0 && g_ascii_isdigit(name[stem - 1]))
        stem--;
    const char *key = NULL;
    for (PtxNesting *nesting = decoder->nesting; nesting; nesting = nesting->outer) {
        const PtxBinding *binding = g_hash_table_lookup(nesting->bindings, name);
        if (binding)
            return binding;
        if (!name[stem])
            continue;
        key = key ? key : series_key(decoder, name, stem);
        const PtxBinding *series = g_hash_table_lookup(nesting->bindings, key);
        if (series && g_ascii_strtoull(name + stem, NULL, 10) < series->number)
            return bind_in(nesting, name, bind_new_register(decoder, series->type));
    }
    return NULL;
}

static void declare_register(PtxDecoder *decoder, const PtxDeclaration *declaration)
{
    const char *name = declaration->name;
    /* Vector registers stay unknown, so that what uses one is reported as not supported. */
    if (declaration->vector_length > 1)
        return;
    if (declaration->register_count == 0)
        ptx_decoder_bind(decoder, name, bind_new_register(decoder, declaration->type));
    else
        ptx_decoder_bind(decoder, series_key(decoder, name, strlen(name)),
                         (PtxBinding){.kind = PTX_IS_REGISTER_SERIES,
                                      .type = declaration->type,
                                      .number = (guint)declaration->register_count});
}

static gboolean declare_on_stack(PtxDecoder *decoder, const PtxDeclaration *declaration,
                                 GError **error)
{
    PtxFunction *function = &decoder->definition->function;
    guint64 offset = ptx_align(decoder->stack_bytes, declaration->alignment);
    if (offset + declaration->size > G_MAXINT32)
        return ptx_lexer_fail(&decoder->lexer, "a smaller local array", error);
    ptx_decoder_bind(decoder, declaration->name,
                     (PtxBinding){.kind = PTX_IS_ON_STACK,
                                  .number = (guint)offset,
                                  .size = (guint)declaration->size});
    ptx_decoder_place_depot(decoder, declaration->name, (guint)offset, declaration->size);
    decoder->stack_bytes = (guint)(offset + declaration->size);
    function->stack_bytes =
        MAX(function->stack_bytes, (guint)ptx_align(decoder->stack_bytes, PTX_STACK_ALIGNMENT));
    return TRUE;
}

static gboolean declare_shared(PtxDecoder *decoder, const PtxDeclaration *declaration,
                               GError **error)
{
    if (declaration->size > PTX_MOST_SHARED_BYTES || decoder->own_lots == PTX_LOT_COUNT / 2)
        return ptx_lexer_fail(&decoder->lexer, "shared arrays that fit a card", error);
    PtxSharedArray *shared = ptx_program_allocate(decoder->program, sizeof *shared);
    *shared = (PtxSharedArray){
        .name = declaration->name,
        .size = (guint)declaration->size,
        .alignment = declaration->alignment,
        .lot = decoder->definition->function.is_kernel ? PTX_LOT_COUNT - ++decoder->own_lots : 0,
    };
    ptx_decoder_bind(decoder, declaration->name,
                     (PtxBinding){.kind = PTX_IS_SHARED, .shared = shared});
    return TRUE;
}

gboolean ptx_decoder_declare(PtxDecoder *decoder, PtxSpace space, gboolean is_register,
                             GError **error)
{
    PtxLexer *lexer = &decoder->lexer;
    PtxDeclaration declaration;
    if (!ptx_declaration_read_type(lexer, &declaration, error))
        return FALSE;
    do {
        if (!ptx_declaration_read_name(lexer, decoder->program->strings, &declaration, error))
            return FALSE;
        if (is_register)
            declare_register(decoder, &declaration);
        else if (space == PTX_SHARED ? !declare_shared(decoder, &declaration, error)
                                     : !declare_on_stack(decoder, &declaration, error))
            return FALSE;
    } while (ptx_lexer_take_mark(lexer, ','));
    return ptx_lexer_expect_mark(lexer, ';', error);
}
