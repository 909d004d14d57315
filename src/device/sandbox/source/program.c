#include "base/errors.h"
#include "base/text.h"
#include "device/sandbox/source/program-private.h"

#include <glib/gi18n.h>

#define DEVICE_VARIABLE "const constexpr __device__ __constant__ __shared__ __managed__"

static gboolean is_kernel(const SourceDeclaration *declaration)
{
    return declaration->has_body && declaration->name &&
           tokens_find((SourceTokens){declaration->all.at, declaration->name}, "__global__");
}

gboolean declaration_is_host_function(const SourceDeclaration *declaration)
{
    return declaration->name && !tokens_find((SourceTokens){declaration->all.at, declaration->name},
                                             "__device__ constexpr");
}

static guint count_pointers(SourceTokens parameters)
{
    guint count = 0;
    for (SourceTokens item; tokens_next_item(&parameters, &item);)
        count += !tokens_find(item, "int unsigned size_t uint long float double") ||
                 tokens_find(item, "* [");
    return count;
}

static int rank(const SourceUnit *unit, const SourceDeclaration *kernel, const KernelSource *source)
{
    const char *name = kernel->name->text;
    if (source->entry) {
        g_autofree char *wanted = g_strstrip(g_strndup(source->entry, strcspn(source->entry, "<")));
        g_autofree char *full = g_strconcat(kernel->scope, name, NULL);
        return g_str_equal(wanted, name) || g_str_equal(wanted, full) ? 0 : -1;
    }
    LaunchSite site;
    return 4 * (count_pointers(kernel->parameters) >= source->pointers_wanted) +
           2 * (source->name_wanted &&
                g_regex_match_simple(source->name_wanted, name, G_REGEX_CASELESS, 0)) +
           launch_site_find(unit, name, &site);
}

static gboolean choose_kernel(KernelProgram *program, const KernelSource *source, GError **error)
{
    const guint most_kernels = 100;
    const SourceUnit *unit = program->detail->unit;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    int best = -1;
    for (guint i = 0, count = 0; i < unit->declarations->len && count < most_kernels; i++) {
        const SourceDeclaration *each = unit_declaration(unit, i);
        if (!is_kernel(each))
            continue;
        count++;
        g_strv_builder_add(names, each->name->text);
        int score = rank(unit, each, source);
        if (score > best)
            program->detail->kernel = each;
        best = MAX(best, score);
    }
    program->kernel_names = g_strv_builder_end(names);
    if (best >= 0)
        return TRUE;
    if (!program->kernel_names[0])
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("%s has no kernel: no function in it is marked __global__."), source->name);
    g_autofree char *wanted = span_quote(span_of(source->entry));
    g_autofree char *list = g_strjoinv(", ", program->kernel_names);
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s has no kernel %s. Its kernels are: %s."),
                source->name, wanted, list);
}

static gboolean may_be_device_code(const SourceDeclaration *declaration)
{
    if (declaration->kind == DECLARES_FUNCTION)
        return !declaration_is_host_function(declaration);
    if (declaration->kind == DECLARES_TYPE)
        return !tokens_start_with(declaration->all, "using") ||
               !tokens_find(declaration->all, "std");
    const SourceToken *name = declarator_name(declaration->all);
    return name &&
           tokens_find((SourceTokens){declaration->all.at, name}, DEVICE_VARIABLE " namespace");
}

/* No name leads to these, yet the kernel may depend on them. */
static gboolean is_always_needed(const SourceUnit *unit, const SourceDeclaration *declaration)
{
    if (declaration->name && token_is(declaration->name, "operator"))
        return tokens_find(declaration->parameters, "float2 float4 double2 int2 int4") != NULL;
    if (!tokens_start_with(declaration->all, "using") ||
        !tokens_find(declaration->all, "namespace"))
        return FALSE;
    return g_hash_table_contains(unit->namespaces, declarator_name(declaration->all)->text) ||
           tokens_find(declaration->all, "cooperative_groups");
}

typedef struct {
    ProgramDetail *detail;
    GHashTable *declarers; /* name → GSList of SourceDeclaration */
    GQueue unread;
} Needs;

static void need(Needs *needs, const SourceDeclaration *declaration)
{
    gboolean *kept = &needs->detail->kept[declaration - unit_declaration(needs->detail->unit, 0)];
    if (!*kept)
        g_queue_push_tail(&needs->unread, (gpointer)declaration);
    *kept = TRUE;
}

static void need_names_in(Needs *needs, SourceTokens tokens)
{
    for (const SourceToken *token = tokens.at; token < tokens.end; token++) {
        if (token->kind != TOKEN_NAME ||
            !g_hash_table_add(needs->detail->used, (char *)token->text))
            continue;
        for (GSList *each = g_hash_table_lookup(needs->declarers, token->text); each;
             each = each->next)
            need(needs, each->data);
    }
}

static void index_declaration(Needs *needs, const SourceDeclaration *declaration)
{
    g_autoptr(GPtrArray) names = declaration_names(declaration);
    if (declaration->name && token_is(declaration->name, "operator")) {
        /* An operator comes along with the struct that it works on. */
        for (const SourceToken *at = declaration->parameters.at; at < declaration->parameters.end;
             at++)
            if (at->kind == TOKEN_NAME && !token_is(at, "const float double int"))
                g_ptr_array_add(names, (char *)at->text);
    } else if (tokens_find(declaration->all, "nvcuda") && declaration->kind == DECLARES_TYPE) {
        g_ptr_array_add(names, "wmma");
        g_ptr_array_add(names, "fragment");
    }
    for (guint i = 0; i < names->len; i++) {
        GSList *others = g_hash_table_lookup(needs->declarers, names->pdata[i]);
        g_hash_table_steal(needs->declarers, names->pdata[i]);
        g_hash_table_insert(needs->declarers, names->pdata[i],
                            g_slist_prepend(others, (gpointer)declaration));
    }
}

/* Host code is set aside by keeping only what the kernel leads to. */
static void find_needs(KernelProgram *program)
{
    ProgramDetail *detail = program->detail;
    const SourceUnit *unit = detail->unit;
    g_autoptr(GHashTable) declarers =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free);
    Needs needs = {detail, declarers, G_QUEUE_INIT};
    detail->kept = g_new0(gboolean, unit->declarations->len);
    for (guint i = 0; i < unit->declarations->len; i++) {
        const SourceDeclaration *each = unit_declaration(unit, i);
        if (each == detail->kernel || (may_be_device_code(each) && is_always_needed(unit, each)))
            need(&needs, each);
        else if (may_be_device_code(each))
            index_declaration(&needs, each);
    }
    g_autoptr(GArray) entry = tokens_read(program->entry, unit->strings);
    need_names_in(&needs, tokens_of(entry));
    for (const SourceDeclaration *each; (each = g_queue_pop_head(&needs.unread));)
        need_names_in(&needs, each->all);
}

static void read_axes(KernelProgram *program, SourceTokens tokens)
{
    static const char *const names[] = {"threadIdx thread_index thread_rank",
                                        "blockIdx group_index", "blockDim group_dim", "gridDim"};
    KernelAxes *axes = &program->axes;
    gboolean *uses[] = {axes->thread, axes->block, axes->block_size, axes->grid_size};
    for (; !tokens_empty(tokens); tokens.at++)
        for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
            if (!token_is(tokens.at, names[i]))
                continue;
            SourceTokens rest = {tokens.at + 1, tokens.end};
            if (tokens_start_with(rest, "("))
                tokens_skip(&rest);
            if (tokens_take(&rest, ".") && tokens_start_with(rest, "x y z"))
                uses[i][*rest.at->text - 'x'] = TRUE;
            else
                uses[i][0] = uses[i][1] = TRUE;
        }
}

static void read_traits(KernelProgram *program)
{
    const SourceUnit *unit = program->detail->unit;
    for (guint i = 0; i < unit->declarations->len; i++) {
        SourceTokens rest = unit_declaration(unit, i)->all;
        if (!program->detail->kept[i])
            continue;
        read_axes(program, rest);
        for (; (rest.at = tokens_find(rest, "extern")) && rest.at + 2 < rest.end; rest.at++)
            program->has_dynamic_shared |=
                !!tokens_find((SourceTokens){rest.at, rest.at + 3}, "__shared__");
    }
    program->has_dynamic_shared |= kernel_program_uses(program, "DYNAMIC_SHARED");
    program->has_shared = kernel_program_uses(program, "__shared__ DYNAMIC_SHARED");
    program->has_return = tokens_find(program->detail->kernel->body, "return") != NULL;
    if (kernel_program_uses(program, "wmma nvcuda"))
        program->hardware_only = _("tensor cores");
    else if (unit->has_plain_asm && kernel_program_uses(program, "asm __asm__ __asm"))
        program->hardware_only = _("inline PTX");
}

KernelProgram *kernel_program_read(const KernelSource *source, GError **error)
{
    if (strlen(source->text) > KERNEL_SOURCE_LIMIT) {
        fail(error, LOCKSTEP_ERROR_TOO_LARGE, _("%s is longer than a kernel may be (1 MiB)."),
             source->name);
        return NULL;
    }
    g_autoptr(KernelProgram) program = g_new0(KernelProgram, 1);
    ProgramDetail *detail = program->detail = g_new0(ProgramDetail, 1);
    program->source_name = g_strdup(source->name);
    program->tile_sizes = g_array_new(FALSE, FALSE, sizeof(guint));
    detail->used = g_hash_table_new(g_str_hash, g_str_equal);
    detail->template_types = g_hash_table_new(g_str_hash, g_str_equal);
    detail->template_values = g_hash_table_new(g_str_hash, g_str_equal);
    detail->unit = unit_read(source->text, source->folder, error);
    if (!detail->unit || !choose_kernel(program, source, error))
        return NULL;

    program->line = unit_line(detail->unit, detail->kernel->name);
    if (!launch_site_find(detail->unit, detail->kernel->name->text, &detail->site))
        detail->site = (LaunchSite){0};
    program_instantiate(program, source);
    find_needs(program);
    read_traits(program);
    if (!program_read_parameters(program, error))
        return NULL;
    program_read_constants(program);
    program_read_launch(program);
    return g_steal_pointer(&program);
}

void kernel_program_free(KernelProgram *program)
{
    if (!program)
        return;
    for (guint i = 0; i < program->parameter_count; i++) {
        g_free(program->parameters[i].name);
        g_free(program->parameters[i].declared_type);
    }
    g_free(program->source_name);
    g_strfreev(program->kernel_names);
    g_free(program->entry);
    g_array_unref(program->tile_sizes);
    g_free(program->launch_text);
    unit_free(program->detail->unit);
    g_free(program->detail->kept);
    g_hash_table_unref(program->detail->used);
    g_hash_table_unref(program->detail->template_types);
    g_hash_table_unref(program->detail->template_values);
    g_free(program->detail);
    g_free(program);
}

gboolean kernel_program_uses(const KernelProgram *program, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    for (char **word = list; *word; word++)
        if (g_hash_table_contains(program->detail->used, *word))
            return TRUE;
    return FALSE;
}

gboolean kernel_program_is_builtin(const KernelProgram *program)
{
    return program->detail->unit->is_builtin;
}
