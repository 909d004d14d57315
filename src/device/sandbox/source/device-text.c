/* The text that a compiler is given. Every line stays where it was. */
#include "device/sandbox/source/program-private.h"

#include <math.h>

typedef struct {
    SourceExtent extent;
    char *text;
} Edit;

static void edit(GArray *edits, guint start, guint end, char *text)
{
    g_array_append_val(edits, ((Edit){{start, end}, text}));
}

static SourceExtent extent_of(SourceTokens tokens)
{
    return (SourceExtent){tokens.at->start, MAX(tokens.at->end, tokens.end[-1].end)};
}

static void blank(char *text, SourceExtent extent)
{
    for (guint i = extent.start; i < extent.end; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}

static void restore(char *text, const SourceUnit *unit, SourceExtent extent)
{
    memcpy(text + extent.start, unit->text + extent.start, extent.end - extent.start);
}

static void keep(char *text, const SourceUnit *unit, const SourceDeclaration *declaration)
{
    restore(text, unit, extent_of(declaration->all));
    g_autoptr(GArray) members = declaration_members(declaration);
    for (guint i = 0; i < members->len; i++) {
        const SourceDeclaration *member = &g_array_index(members, SourceDeclaration, i);
        if (declaration_is_host_function(member))
            blank(text, extent_of(member->all));
    }
}

static char *without_host_code(const ProgramDetail *detail)
{
    const SourceUnit *unit = detail->unit;
    char *text = g_strdup(unit->text);
    blank(text, (SourceExtent){0, strlen(text)});
    SourceTokens rest = tokens_of(unit->tokens);
    for (guint i = 0; i <= unit->declarations->len; i++) {
        const SourceDeclaration *each =
            i < unit->declarations->len ? unit_declaration(unit, i) : NULL;
        /* Between declarations stand the openings and ends of namespaces. */
        for (; rest.at < (each ? each->all.at : rest.end); rest.at++)
            restore(text, unit, (SourceExtent){rest.at->start, rest.at->end});
        if (each && detail->kept[i])
            keep(text, unit, each);
        rest.at = each ? each->all.end : rest.end;
    }
    for (guint i = 0; i < unit->directives->len; i++)
        restore(text, unit, g_array_index(unit->directives, SourceExtent, i));
    return text;
}

static gboolean is_plain(SourceTokens statement)
{
    for (SourceTokens list = statement, item; tokens_next_item(&list, &item);) {
        const SourceToken *name = declarator_name(item);
        if (!name || name->from_macro)
            return FALSE;
    }
    const SourceToken *keyword = tokens_find(statement, "__shared__");
    return !keyword->from_macro && !statement.end->from_macro && !tokens_find(statement, "=");
}

/* `__shared__ float tile[4];` becomes a typedef and a reference to memory that the emulator hands
 * out, which is how the tracer learns each array's name and bounds. */
static void rewrite_shared(GArray *edits, SourceTokens statement, gboolean at_top)
{
    const char *kind = tokens_find(statement, "extern") ? "DYNAMIC" : "STATIC";
    edit(edits, statement.at->start, statement.at->start, g_strdup("typedef "));
    for (SourceTokens rest = statement; !tokens_empty(rest);) {
        const SourceToken *first = rest.at;
        if (tokens_take_attribute(&rest) ||
            tokens_take(&rest, "__shared__ extern static __device__"))
            edit(edits, first->start, rest.at[-1].end, g_strdup(""));
        else
            tokens_skip(&rest);
    }
    for (SourceTokens list = statement, item; tokens_next_item(&list, &item);) {
        const SourceToken *name = declarator_name(item);
        edit(edits, name->end, name->end, g_strdup("_shared_type"));
        edit(edits, statement.end->end, statement.end->end,
             g_strdup_printf(" %sEMULATED_%s_SHARED(%s);", at_top ? "thread_local " : "", kind,
                             name->text));
    }
}

static void rewrite_all_shared(GArray *edits, const SourceDeclaration *declaration)
{
    for (SourceTokens rest = declaration->all; (rest.at = tokens_find(rest, "__shared__"));
         rest.at++) {
        SourceTokens statement = {rest.at, tokens_find_outside(rest, ";")};
        while (statement.at > declaration->all.at && !token_is(statement.at - 1, "; { } :"))
            statement.at--;
        if (!statement.end)
            return;
        if (is_plain(statement))
            rewrite_shared(edits, statement, declaration->kind == DECLARES_OTHER);
        rest.at = statement.end;
    }
}

static int compare_edits(gconstpointer first, gconstpointer second)
{
    guint a = ((const Edit *)first)->extent.start, b = ((const Edit *)second)->extent.start;
    return (a > b) - (a < b);
}

static char *apply(const char *text, GArray *edits)
{
    g_array_sort(edits, compare_edits);
    GString *result = g_string_new(NULL);
    guint done = 0;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *each = &g_array_index(edits, Edit, i);
        if (each->extent.start > done)
            g_string_append_len(result, text + done, each->extent.start - done);
        g_string_append(result, each->text);
        for (done = MAX(done, each->extent.start); done < each->extent.end; done++)
            if (text[done] == '\n')
                g_string_append(result, text[done - 1] == '\\' ? "\\\n" : "\n");
        g_free(each->text);
    }
    g_string_append(result, text + done);
    return g_string_free(result, FALSE);
}

char *kernel_program_device_text(const KernelProgram *program, DeviceTextKind kind,
                                 const double *values)
{
    const ProgramDetail *detail = program->detail;
    g_autofree char *text = without_host_code(detail);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    for (guint i = 0; kind != TEXT_FOR_CARD && i < detail->unit->declarations->len; i++)
        if (detail->kept[i])
            rewrite_all_shared(edits, unit_declaration(detail->unit, i));
    for (guint i = 0; i < program->parameter_count; i++)
        if (program->parameters[i].is_constant && !isnan(values[i]))
            edit(edits, detail->constants[i].start, detail->constants[i].end,
                 kind == TEXT_FOR_EMULATOR_ANY_SIZE
                     ? g_strdup_printf("(+emulator_constants[%u])", i)
                     : g_strdup_printf("%d", (int)CLAMP(values[i], G_MININT, G_MAXINT)));
    return apply(text, edits);
}

static gboolean uses_name_with(const KernelProgram *program, const char *part)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, program->detail->used);
    for (gpointer name; g_hash_table_iter_next(&names, &name, NULL);)
        if (g_str_has_prefix(name, "__") && strstr(name, part))
            return TRUE;
    return FALSE;
}

char *kernel_program_includes(const KernelProgram *program)
{
    static const struct {
        const char *header, *words, *part;
    } headers[] = {
        {"cuda_fp16.h", "half half2", "half"},
        {"cuda_bf16.h", "nv_bfloat16", "bfloat16"},
        {"mma.h", "nvcuda wmma", "mma"},
        {"cooperative_groups.h", "cooperative_groups", "cooperative"},
        {"cuda_pipeline.h", "__pipeline_commit", "__pipeline"},
    };
    GString *lines = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
        if (kernel_program_uses(program, headers[i].words) ||
            uses_name_with(program, headers[i].part))
            g_string_append_printf(lines, "#include <%s>\n", headers[i].header);
    return g_string_free(lines, FALSE);
}
