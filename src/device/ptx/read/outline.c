/* Reads the top level of a module: its variables, its files, and the heads of its functions. */
#include "device/ptx/read/module.h"

#include "device/ptx/read/declaration.h"

#include <string.h>

#define MOST_INITIAL_BYTES (1U << 30)
#define MOST_BLOCK_SIDE 1024
#define FUNCTION_ADDRESS_BITS 0x00fffffffffffff0U

typedef struct {
    PtxProgram *program;
    PtxModule *module;
    PtxLexer lexer;
    gboolean is_exported, is_extern; /* of the declaration in hand */
} Outline;

/* Templates are defined in every module that uses them, and all must mean the first. */
static gboolean define(Outline *outline, const char *name, PtxSymbol symbol)
{
    PtxProgram *program = outline->program;
    if (outline->is_exported && g_hash_table_contains(program->exported, name))
        return FALSE;
    PtxSymbol *kept = ptx_program_allocate(program, sizeof symbol);
    *kept = symbol;
    g_hash_table_insert(outline->is_exported ? program->exported : outline->module->symbols,
                        (char *)name, kept);
    return TRUE;
}

/* "table", "generic(table)+4", or one byte of either: "0xFF00(table)". */
static gboolean read_relocation(Outline *outline, PtxGlobal *global, PtxRelocation relocation,
                                GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    gboolean is_wrapped = ptx_lexer_take(lexer, PTX_NAME, "generic");
    if (is_wrapped && !ptx_lexer_expect_mark(lexer, '(', error))
        return FALSE;
    if (lexer->kind != PTX_NAME)
        return ptx_lexer_fail(lexer, "a name", error);
    relocation.symbol = ptx_lexer_take_text(lexer, outline->program->strings);
    if ((is_wrapped && !ptx_lexer_expect_mark(lexer, ')', error)) ||
        !ptx_lexer_read_offset(lexer, &relocation.addend, error))
        return FALSE;
    g_array_append_val(global->relocations, relocation);
    return TRUE;
}

static gboolean read_initial_value(Outline *outline, PtxGlobal *global, PtxType type,
                                   GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    PtxRelocation place = {.offset = global->initial->len,
                           .bytes = MIN(ptx_type_bytes(type), sizeof(guint64))};
    PtxLiteral literal = {0};
    if (global->initial->len > MOST_INITIAL_BYTES)
        return ptx_lexer_fail(lexer, "the end of a very long list", error);
    if (lexer->kind == PTX_NAME) {
        if (!read_relocation(outline, global, place, error))
            return FALSE;
    } else if (!ptx_lexer_expect_literal(lexer, &literal, error)) {
        return FALSE;
    } else if (literal.bits && ptx_lexer_take_mark(lexer, '(')) {
        place.shift = (guint)__builtin_ctzll(literal.bits);
        if (!read_relocation(outline, global, place, error) ||
            !ptx_lexer_expect_mark(lexer, ')', error))
            return FALSE;
    }
    guint64 bits[2] = {ptx_literal_as(literal, type)};
    g_byte_array_append(global->initial, (const guint8 *)bits, ptx_type_bytes(type));
    return TRUE;
}

/* nvcc writes every array as one row, so inner braces need no padding. */
static gboolean read_initializer(Outline *outline, PtxGlobal *global, PtxType type, GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    gssize depth = 0;
    do {
        if (ptx_lexer_take_mark(lexer, '{'))
            depth++;
        else if (ptx_lexer_take_mark(lexer, '}'))
            depth--;
        else if (!ptx_lexer_take_mark(lexer, ',') &&
                 !read_initial_value(outline, global, type, error))
            return FALSE;
    } while (depth > 0);
    if (global->variable.size == 0)
        global->variable.size = global->initial->len;
    return global->initial->len <= global->variable.size ||
           ptx_lexer_fail(lexer, "no more values than the variable holds", error);
}

static gboolean add_global(Outline *outline, const PtxDeclaration *declaration,
                           gboolean is_constant, GError **error)
{
    PtxProgram *program = outline->program;
    PtxGlobal *global = ptx_program_allocate(program, sizeof *global);
    *global = (PtxGlobal){
        .variable = {.name = declaration->name,
                     .size = declaration->size,
                     .alignment = declaration->alignment,
                     .is_constant = is_constant,
                     .is_managed = declaration->is_managed},
        .module = outline->module,
        .initial = (GByteArray *)ptx_program_new_array(program, 1),
        .relocations = ptx_program_new_array(program, sizeof(PtxRelocation)),
    };
    if (ptx_lexer_take_mark(&outline->lexer, '=') &&
        !read_initializer(outline, global, declaration->type, error))
        return FALSE;
    if (!outline->is_extern && define(outline, declaration->name, (PtxSymbol){.global = global}))
        g_ptr_array_add(program->globals, global);
    return TRUE;
}

static gboolean add_shared(Outline *outline, const PtxDeclaration *declaration, GError **error)
{
    if (declaration->size > PTX_MOST_SHARED_BYTES)
        return ptx_lexer_fail(&outline->lexer, "a shared array that fits a card", error);
    PtxSharedArray *shared = ptx_program_allocate(outline->program, sizeof *shared);
    *shared = (PtxSharedArray){
        .name = declaration->name,
        .size = (guint)declaration->size,
        .alignment = declaration->alignment,
        .lot = declaration->size == 0 ? PTX_DYNAMIC_LOT : 0,
    };
    if (!outline->is_extern || declaration->size == 0)
        define(outline, declaration->name, (PtxSymbol){.shared = shared});
    return TRUE;
}

static gboolean read_variables(Outline *outline, PtxSpace space, GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    PtxDeclaration declaration;
    if (!ptx_declaration_read_type(lexer, &declaration, error))
        return FALSE;
    do {
        if (!ptx_declaration_read_name(lexer, outline->program->strings, &declaration, error))
            return FALSE;
        if (space == PTX_SHARED ? !add_shared(outline, &declaration, error)
                                : !add_global(outline, &declaration, space == PTX_CONSTANT, error))
            return FALSE;
    } while (ptx_lexer_take_mark(lexer, ','));
    return ptx_lexer_expect_mark(lexer, ';', error);
}

static gboolean read_slots(Outline *outline, PtxDefinition *definition, GArray *slots,
                           GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    if (!ptx_lexer_take_mark(lexer, '('))
        return TRUE;
    while (ptx_lexer_take(lexer, PTX_DIRECTIVE, "param")) {
        PtxDeclaration declaration;
        if (!ptx_declaration_read_type(lexer, &declaration, error) ||
            !ptx_declaration_read_name(lexer, outline->program->strings, &declaration, error))
            return FALSE;
        guint64 offset = ptx_align(definition->parameter_bytes, declaration.alignment);
        if (offset + declaration.size > PTX_MOST_STACK_BYTES)
            return ptx_lexer_fail(lexer, "parameters that fit a card", error);
        PtxSlot slot = {
            .name = declaration.name, .offset = (guint)offset, .size = (guint)declaration.size};
        g_array_append_val(slots, slot);
        definition->parameter_bytes = slot.offset + slot.size;
        ptx_lexer_take_mark(lexer, ',');
    }
    return ptx_lexer_expect_mark(lexer, ')', error);
}

static gboolean read_block_size(PtxLexer *lexer, Dim3 *size, GError **error)
{
    guint64 sides[3] = {1, 1, 1};
    for (int i = 0; i < 3 && (i == 0 || ptx_lexer_take_mark(lexer, ',')); i++)
        if (!ptx_lexer_expect_count(lexer, (guint64)MOST_BLOCK_SIDE * MOST_BLOCK_SIDE, &sides[i],
                                    error))
            return FALSE;
    *size = (Dim3){.x = (guint)sides[0], .y = (guint)sides[1], .z = (guint)sides[2]};
    return TRUE;
}

/* What stands between a function's parameters and its body. Most of it is advice to ptxas. */
static gboolean read_tuning(PtxLexer *lexer, PtxDefinition *definition, GError **error)
{
    while (lexer->kind != PTX_END && !ptx_lexer_is_mark(lexer, '{') &&
           !ptx_lexer_is_mark(lexer, ';')) {
        Dim3 most;
        if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "maxntid")) {
            if (!read_block_size(lexer, &most, error))
                return FALSE;
            definition->most_threads = (guint)MIN(dim3_volume(most), G_MAXUINT);
        } else if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "reqntid")) {
            if (!read_block_size(lexer, &definition->required_block, error))
                return FALSE;
        } else if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "pragma")) {
            if (!ptx_lexer_skip_statement(lexer, error))
                return FALSE;
        } else {
            definition->needs_clusters |= ptx_lexer_is(lexer, PTX_DIRECTIVE, "explicitcluster") ||
                                          ptx_lexer_is(lexer, PTX_DIRECTIVE, "reqnctapercluster");
            ptx_lexer_advance(lexer);
        }
    }
    return TRUE;
}

/* An address comes from the name, so that a pointer kept in memory means the same function in
 * the optimised and in the -G build of a program. The hash is FNV-1a. */
static void give_address(PtxProgram *program, PtxDefinition *definition)
{
    guint64 hash = 0xcbf29ce484222325U;
    for (const char *letter = definition->function.name; *letter; letter++)
        hash = (hash ^ (guint8)*letter) * 0x100000001b3U;
    guint64 *address = &definition->function.address;
    *address = PTX_FUNCTION_WINDOW | (hash << 4 & FUNCTION_ADDRESS_BITS);
    while (g_hash_table_contains(program->addressed, address))
        (*address)++;
    g_hash_table_insert(program->addressed, address, definition);
}

static gboolean read_function(Outline *outline, gboolean is_kernel, GError **error)
{
    PtxProgram *program = outline->program;
    PtxLexer *lexer = &outline->lexer;
    PtxDefinition *definition = ptx_program_allocate(program, sizeof *definition);
    PtxFunction *function = &definition->function;
    definition->module = outline->module;
    function->is_kernel = is_kernel;
    function->parameters = ptx_program_new_array(program, sizeof(PtxSlot));
    function->results = ptx_program_new_array(program, sizeof(PtxSlot));
    if (!is_kernel && !read_slots(outline, definition, function->results, error))
        return FALSE;
    if (lexer->kind != PTX_NAME)
        return ptx_lexer_fail(lexer, "a function's name", error);
    function->name = ptx_lexer_take_text(lexer, program->strings);
    if (!read_slots(outline, definition, function->parameters, error) ||
        !read_tuning(lexer, definition, error))
        return FALSE;
    if (ptx_lexer_take_mark(lexer, ';'))
        return TRUE;

    definition->body = *lexer;
    if (define(outline, function->name, (PtxSymbol){.definition = definition})) {
        give_address(program, definition);
        g_ptr_array_add(program->definitions, definition);
        if (is_kernel)
            g_ptr_array_add(program->kernels, definition);
    }
    return ptx_lexer_skip_braces(lexer, error);
}

/* nvcc escapes a file's name as C does, with other than ASCII in octal. */
static gboolean read_file(Outline *outline, GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    guint64 number;
    if (!ptx_lexer_expect_count(lexer, G_MAXUINT, &number, error))
        return FALSE;
    if (lexer->kind != PTX_STRING || *lexer->rest == '\0' || lexer->rest[-1] != '"')
        return ptx_lexer_fail(lexer, "a file's name", error);
    g_autofree char *name = g_strcompress(ptx_lexer_take_text(lexer, outline->program->strings));
    g_hash_table_insert(outline->module->files, GUINT_TO_POINTER(number),
                        g_string_chunk_insert_const(outline->program->strings, name));
    while (ptx_lexer_take_mark(lexer, ','))
        ptx_lexer_advance(lexer);
    return TRUE;
}

/* .version, .target and .address_size have no semicolon. */
static void skip_line(PtxLexer *lexer)
{
    for (guint line = lexer->line; lexer->kind != PTX_END && lexer->line == line;)
        ptx_lexer_advance(lexer);
}

static gboolean take_directive(Outline *outline, const char *name)
{
    return ptx_lexer_take(&outline->lexer, PTX_DIRECTIVE, name);
}

static gboolean note_section(Outline *outline, GError **error)
{
    PtxDebugSections *sections = &outline->module->debug_sections;
    if (take_directive(outline, "debug_info"))
        sections->info = outline->lexer;
    else if (take_directive(outline, "debug_abbrev"))
        sections->abbreviations = outline->lexer;
    else if (take_directive(outline, "debug_loc"))
        sections->locations = outline->lexer;
    else
        ptx_lexer_advance(&outline->lexer);
    return ptx_lexer_skip_braces(&outline->lexer, error);
}

static gboolean read_item(Outline *outline, GError **error)
{
    PtxLexer *lexer = &outline->lexer;
    if (ptx_lexer_is(lexer, PTX_DIRECTIVE, "version") ||
        ptx_lexer_is(lexer, PTX_DIRECTIVE, "target") ||
        ptx_lexer_is(lexer, PTX_DIRECTIVE, "address_size")) {
        skip_line(lexer);
        return TRUE;
    }
    if (take_directive(outline, "file"))
        return read_file(outline, error);
    if (take_directive(outline, "section"))
        return note_section(outline, error);
    if (take_directive(outline, "pragma"))
        return ptx_lexer_skip_statement(lexer, error);

    outline->is_extern = take_directive(outline, "extern");
    outline->is_exported = take_directive(outline, "visible") || take_directive(outline, "weak") ||
                           take_directive(outline, "common");
    if (take_directive(outline, "entry"))
        return read_function(outline, TRUE, error);
    if (take_directive(outline, "func"))
        return read_function(outline, FALSE, error);
    if (take_directive(outline, "global"))
        return read_variables(outline, PTX_GLOBAL, error);
    if (take_directive(outline, "const"))
        return read_variables(outline, PTX_CONSTANT, error);
    if (take_directive(outline, "shared"))
        return read_variables(outline, PTX_SHARED, error);
    return ptx_lexer_fail(lexer, "a function or a variable", error);
}

gboolean ptx_module_read_outline(PtxModule *module, PtxProgram *program, GError **error)
{
    Outline outline = {
        .program = program, .module = module, .lexer = ptx_lexer_start(module->text)};
    if (!ptx_lexer_is(&outline.lexer, PTX_DIRECTIVE, "version"))
        return ptx_lexer_fail(&outline.lexer, ".version", error);
    while (outline.lexer.kind != PTX_END)
        if (!read_item(&outline, error))
            return FALSE;
    return TRUE;
}
