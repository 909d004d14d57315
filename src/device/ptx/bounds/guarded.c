/* Copies a text token by token, and wraps each statement that may reach global memory. */
#include "device/ptx/bounds/guarded.h"

#include "device/ptx/bounds/guard-function.h"
#include "device/ptx/read/lexer.h"

typedef struct {
    PtxGuarded *guarded;
    GString *out;
    const char *copied; /* the text before this is in `out` */
    GHashTable *files;  /* from a .file's number to its name */
    GHashTable *places; /* from a .loc's three numbers to its PtxSource */
    const PtxSource *source;
} Rewriting;

typedef struct {
    const char *start, *end; /* with its guard and its semicolon */
    PtxLexer guard;          /* the predicate's name; PTX_END if it has none */
    gboolean is_guard_negated;
    PtxLexer opcode;
    gboolean is_elsewhere; /* it names a space that is not global */
    guint lanes, bits;
    const char *open, *close; /* its last brackets; NULL if it has none */
    PtxLexer base;            /* the first token within them */
} Statement;

static gboolean is_among(const PtxLexer *token, const char *const *words)
{
    const char *colons = memchr(token->start, ':', token->length);
    for (gsize length = colons ? (gsize)(colons - token->start) : token->length; *words; words++)
        if (strlen(*words) == length && memcmp(*words, token->start, length) == 0)
            return TRUE;
    return FALSE;
}

#define IS_AMONG(token, ...) is_among(token, (const char *const[]){__VA_ARGS__, NULL})

/* Such as v4, f32, bf16x2 and shared::cta. */
static void read_modifier(Statement *statement, const PtxLexer *token)
{
    statement->is_elsewhere |= IS_AMONG(token, "shared", "local", "param", "const");
    gsize letters = strspn(token->start, "bfsuv");
    if (letters == 0 || !g_ascii_isdigit(token->start[letters]))
        return;
    char *rest;
    guint number = g_ascii_strtoull(token->start + letters, &rest, 10);
    if (*token->start == 'v')
        statement->lanes = number;
    else
        statement->bits = *rest == 'x' ? 2 * number : number;
}

static Statement read_statement(PtxLexer *lexer)
{
    Statement statement = {.start = lexer->start, .lanes = 1};
    if (ptx_lexer_take_mark(lexer, '@')) {
        statement.is_guard_negated = ptx_lexer_take_mark(lexer, '!');
        statement.guard = *lexer;
        ptx_lexer_advance(lexer);
    }
    statement.opcode = *lexer;
    for (ptx_lexer_advance(lexer); lexer->kind == PTX_DIRECTIVE; ptx_lexer_advance(lexer))
        read_modifier(&statement, lexer);
    while (lexer->kind != PTX_END && !ptx_lexer_is_mark(lexer, ';')) {
        gboolean is_open = ptx_lexer_is_mark(lexer, '[');
        statement.open = is_open ? lexer->start : statement.open;
        statement.close = ptx_lexer_is_mark(lexer, ']') ? lexer->start : statement.close;
        ptx_lexer_advance(lexer);
        statement.base = is_open ? *lexer : statement.base;
    }
    statement.end = lexer->rest;
    ptx_lexer_advance(lexer);
    return statement;
}

static void copy_up_to(Rewriting *rewriting, const char *end)
{
    g_string_append_len(rewriting->out, rewriting->copied, end - rewriting->copied);
    rewriting->copied = end;
}

static void wrap(Rewriting *rewriting, const Statement *statement, PtxGuardSite site)
{
    GString *out = rewriting->out;
    guint number = rewriting->guarded->sites->len;
    site.source = rewriting->source;
    g_array_append_val(rewriting->guarded->sites, site);
    PtxLexer after_base = statement->base;
    gint64 offset = 0;
    ptx_lexer_advance(&after_base);
    ptx_lexer_read_offset(&after_base, &offset, NULL);

    copy_up_to(rewriting, statement->start);
    g_string_append(out, "{ .reg .b64 %guarded; .reg .pred %is_skipped;\n");
    if (statement->guard.kind != PTX_END)
        g_string_append_printf(out, "@%s%.*s bra $guarded%u;\n",
                               statement->is_guard_negated ? "" : "!", (int)statement->guard.length,
                               statement->guard.start, number);
    g_string_append_printf(
        out,
        "mov.u64 %%guarded, %.*s; add.s64 %%guarded, %%guarded, %" G_GINT64_FORMAT ";\n"
        "{ .param .b64 address; .param .b32 bytes; .param .b32 is_write; .param .b32 site;\n"
        ".param .b64 result; st.param.b64 [address], %%guarded; st.param.b32 [bytes], %u;\n"
        "st.param.b32 [is_write], %d; st.param.b32 [site], %u;\n"
        "call (result), " PTX_GUARD_FUNCTION ", (address, bytes, is_write, site);\n"
        "ld.param.b64 %%guarded, [result]; }\n"
        "setp.eq.u64 %%is_skipped, %%guarded, 0; @%%is_skipped bra $guarded%u;\n",
        (int)statement->base.length, statement->base.start, offset, site.bytes, site.is_write,
        number, number);
    copy_up_to(rewriting, statement->open);
    g_string_append(out, "[%guarded");
    rewriting->copied = statement->close;
    copy_up_to(rewriting, statement->end);
    g_string_append_printf(out, "\n$guarded%u: }", number);
}

static gboolean mentions(const Statement *statement, const char *text)
{
    return g_strstr_len(statement->start, statement->end - statement->start, text) != NULL;
}

/* cp.async [to], [from], size, and perhaps how much of that is read. */
static gboolean wrap_async_copy(Rewriting *rewriting, const Statement *statement)
{
    PtxLexer lexer = ptx_lexer_start(statement->close + 1);
    guint64 bytes = 0;
    while (ptx_lexer_take_mark(&lexer, ','))
        if (!ptx_lexer_expect_count(&lexer, G_MAXUINT, &bytes, NULL))
            return FALSE;
    if (bytes > 0)
        wrap(rewriting, statement, (PtxGuardSite){.bytes = bytes});
    return !mentions(statement, ".bulk");
}

/* FALSE if it cannot be guarded. */
static gboolean rewrite_statement(Rewriting *rewriting, const Statement *statement)
{
    const PtxLexer *opcode = &statement->opcode;
    if (IS_AMONG(opcode, "call") && mentions(statement, "vprintf,")) {
        copy_up_to(rewriting, strstr(statement->start, "vprintf,"));
        g_string_append(rewriting->out, PTX_GUARD_SILENT_PRINTF);
        rewriting->copied += strlen("vprintf");
        return TRUE;
    }
    if (IS_AMONG(opcode, "call"))
        return !mentions(statement, "%") && !mentions(statement, "malloc,") &&
               !mentions(statement, "free,");
    if (statement->open && IS_AMONG(opcode, "cp") && mentions(statement, ".global"))
        return wrap_async_copy(rewriting, statement);
    if (!statement->open || statement->is_elsewhere ||
        IS_AMONG(opcode, "tex", "tld4", "txq", "suld", "suq", "prefetch", "prefetchu"))
        return TRUE;
    if (!IS_AMONG(opcode, "ld", "ldu", "st", "atom", "red"))
        return FALSE;
    wrap(rewriting, statement,
         (PtxGuardSite){.bytes = statement->lanes * statement->bits / 8,
                        .is_write = !IS_AMONG(opcode, "ld", "ldu")});
    return TRUE;
}

/* "file line column", as a key. */
static char *read_place(PtxLexer *lexer, guint64 numbers[3])
{
    for (guint i = 0; i < 3; i++)
        ptx_lexer_expect_count(lexer, G_MAXUINT, &numbers[i], NULL);
    return g_strdup_printf("%u %u %u", (guint)numbers[0], (guint)numbers[1], (guint)numbers[2]);
}

static void read_location(Rewriting *rewriting, PtxLexer *lexer)
{
    guint line = lexer->line;
    guint64 numbers[3] = {0};
    char *key = read_place(lexer, numbers);
    PtxSource *source = g_new0(PtxSource, 1);
    source->file = g_hash_table_lookup(rewriting->files, GUINT_TO_POINTER(numbers[0]));
    source->line = numbers[1];
    while (lexer->kind != PTX_END && lexer->line == line) {
        if (!ptx_lexer_take(lexer, PTX_NAME, "inlined_at")) {
            ptx_lexer_advance(lexer);
            continue;
        }
        g_autofree char *caller = read_place(lexer, numbers);
        source->inlined_at = g_hash_table_lookup(rewriting->places, caller);
    }
    g_ptr_array_add(rewriting->guarded->sources, source);
    g_hash_table_insert(rewriting->places, key, source);
    rewriting->source = source;
}

static gboolean is_label(PtxLexer lexer)
{
    ptx_lexer_advance(&lexer);
    return ptx_lexer_is_mark(&lexer, ':');
}

/* From its opening brace. */
static gboolean rewrite_body(Rewriting *rewriting, PtxLexer *lexer)
{
    int depth = 0;
    do {
        if (ptx_lexer_take(lexer, PTX_DIRECTIVE, "loc")) {
            read_location(rewriting, lexer);
        } else if (lexer->kind == PTX_DIRECTIVE) {
            ptx_lexer_skip_statement(lexer, NULL);
        } else if (ptx_lexer_is_mark(lexer, '@') ||
                   (lexer->kind == PTX_NAME && !is_label(*lexer))) {
            Statement statement = read_statement(lexer);
            if (!rewrite_statement(rewriting, &statement))
                return FALSE;
        } else {
            depth += ptx_lexer_is_mark(lexer, '{') - ptx_lexer_is_mark(lexer, '}');
            ptx_lexer_advance(lexer);
        }
    } while (depth > 0 && lexer->kind != PTX_END);
    return TRUE;
}

/* From just after the .global of a declaration. */
static void lengthen_variable(Rewriting *rewriting, PtxLexer *lexer)
{
    while (lexer->kind != PTX_END && lexer->kind != PTX_NAME)
        ptx_lexer_advance(lexer);
    PtxLexer name = *lexer;
    ptx_lexer_advance(lexer);
    if (!ptx_lexer_take_mark(lexer, '[') || lexer->kind != PTX_NUMBER)
        return;
    copy_up_to(rewriting, lexer->start);
    rewriting->copied = lexer->rest;
    g_string_append_printf(rewriting->out, "%" G_GUINT64_FORMAT,
                           g_ascii_strtoull(lexer->start, NULL, 0) + PTX_GUARD_VARIABLE_GAP);
    g_hash_table_add(rewriting->guarded->lengthened, g_strndup(name.start, name.length));
}

static void read_files(GHashTable *files, const char *text)
{
    for (PtxLexer lexer = ptx_lexer_start(text); lexer.kind != PTX_END; ptx_lexer_advance(&lexer)) {
        guint64 number;
        if (!ptx_lexer_take(&lexer, PTX_DIRECTIVE, "file") ||
            !ptx_lexer_expect_count(&lexer, G_MAXUINT, &number, NULL))
            continue;
        g_autofree char *escaped = g_strndup(lexer.start, lexer.length);
        g_autofree char *name = g_strcompress(escaped);
        g_hash_table_insert(files, GUINT_TO_POINTER(number), (gpointer)g_intern_string(name));
    }
}

static gboolean rewrite_text(PtxGuarded *guarded, const char *text)
{
    static const PtxSource nowhere;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Rewriting rewriting = {.guarded = guarded,
                           .out = out,
                           .copied = text,
                           .files = files,
                           .places = places,
                           .source = &nowhere};
    read_files(files, text);
    gboolean is_in_heading = FALSE;
    for (PtxLexer lexer = ptx_lexer_start(text); lexer.kind != PTX_END;) {
        if (ptx_lexer_take(&lexer, PTX_DIRECTIVE, "address_size")) {
            copy_up_to(&rewriting, lexer.rest);
            g_string_append(out, ptx_guard_function_text);
        } else if (!is_in_heading && ptx_lexer_take(&lexer, PTX_DIRECTIVE, "global")) {
            lengthen_variable(&rewriting, &lexer);
        } else if (is_in_heading && ptx_lexer_is_mark(&lexer, '{')) {
            is_in_heading = FALSE;
            if (!rewrite_body(&rewriting, &lexer))
                return FALSE;
        } else {
            is_in_heading |= lexer.kind == PTX_DIRECTIVE && IS_AMONG(&lexer, "entry", "func");
            is_in_heading &= !ptx_lexer_is_mark(&lexer, ';');
            ptx_lexer_advance(&lexer);
        }
    }
    g_string_append(out, rewriting.copied);
    g_ptr_array_add(guarded->texts, g_string_free(g_steal_pointer(&out), FALSE));
    return TRUE;
}

PtxGuarded *ptx_guarded_new(const GPtrArray *texts)
{
    g_autoptr(PtxGuarded) guarded = g_new(PtxGuarded, 1);
    *guarded =
        (PtxGuarded){.texts = g_ptr_array_new_with_free_func(g_free),
                     .sites = g_array_new(FALSE, FALSE, sizeof(PtxGuardSite)),
                     .lengthened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .sources = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < texts->len; i++)
        if (!rewrite_text(guarded, texts->pdata[i]))
            return NULL;
    return g_steal_pointer(&guarded);
}

void ptx_guarded_free(PtxGuarded *guarded)
{
    g_ptr_array_unref(guarded->texts);
    g_array_unref(guarded->sites);
    g_ptr_array_unref(guarded->sources);
    g_hash_table_unref(guarded->lengthened);
    g_free(guarded);
}
