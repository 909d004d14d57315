/* The numbers that are fixed when a kernel is compiled: template arguments, tiles and macros. */
#include "device/sandbox/source/program-private.h"

#define MAX_TILE 1024
#define MAX_TILE_SIZES 12

/* What tutorials give a template parameter of this name. */
static int customary_value(const char *name, guint custom)
{
    static const struct {
        const char *pattern;
        int values[KERNEL_CUSTOMS];
    } customs[] = {{"^(B|BLOCK_?(SIZE_)?|TILE_?)[MN]$", {64, 128, 64}},
                   {"^(B|BLOCK_?(SIZE_)?|TILE_?)K$", {8, 8, 16}},
                   {"^(T|THREAD_?(SIZE_)?)[MNXY]$", {8, 8, 4}},
                   {"COARSE|FACTOR|UNROLL|WPT|VEC", {4, 4, 4}}};
    for (gsize i = 0; i < G_N_ELEMENTS(customs); i++)
        if (g_regex_match_simple(customs[i].pattern, name, G_REGEX_CASELESS, 0))
            return customs[i].values[custom];
    return custom == 1 ? 32 : 16;
}

static gboolean is_input_type(const SourceDeclaration *kernel, const SourceToken *name)
{
    SourceTokens list = kernel->parameters, item;
    while (tokens_next_item(&list, &item))
        if (tokens_find(item, "*") &&
            (tokens_find(item, "const") || item.at == kernel->parameters.at) &&
            tokens_find(item, name->text))
            return TRUE;
    return FALSE;
}

static char *type_argument(KernelProgram *program, const KernelSource *source,
                           const SourceToken *name, SourceTokens given)
{
    ScalarType type = program_scalar_type(program, given);
    if (type == SCALAR_UNKNOWN)
        type = is_input_type(program->detail->kernel, name) ? source->input : source->output;
    const char *spelling = scalar_name(type);
    if (kernel_program_is_builtin(program) && (type == SCALAR_F16 || type == SCALAR_BF16))
        spelling = type == SCALAR_F16 ? "Half" : "BFloat16";
    g_hash_table_insert(program->detail->template_types, (char *)name->text, (char *)spelling);
    return g_strdup(spelling);
}

static char *number_argument(KernelProgram *program, HostState *state, guint custom,
                             SourceTokens parameter, SourceTokens given)
{
    const char *name = declarator_name(parameter)->text;
    const SourceToken *equals = tokens_find_outside(parameter, "=");
    ConstantValue value = host_state_value(state, given);
    if (!value.known && equals)
        value = host_state_value(state, (SourceTokens){equals + 1, parameter.end});
    if (!value.known) {
        value = value_of(tokens_find(parameter, "bool") ? 0 : customary_value(name, custom));
        program->numbers_guessed++;
    }
    int number = (int)CLAMP(value.number, G_MININT, G_MAXINT);
    g_hash_table_insert(program->detail->template_values, (char *)name, GINT_TO_POINTER(number));
    return g_strdup_printf("%d", number);
}

void program_instantiate(KernelProgram *program, const KernelSource *source)
{
    ProgramDetail *detail = program->detail;
    const char *angle = source->entry ? strchr(source->entry, '<') : NULL;
    g_autoptr(GArray) chosen = tokens_read(angle ? angle : "", detail->unit->strings);
    SourceTokens arguments = detail->site.template_arguments, all_chosen = tokens_of(chosen);
    if (angle)
        arguments = tokens_skip_angles(&all_chosen);
    g_autoptr(HostState) state = host_state_new(detail->unit);
    host_state_run_to(state, detail->site.name);

    GString *entry = g_string_new(detail->kernel->scope);
    g_string_append(entry, detail->kernel->name->text);
    SourceTokens parameters = detail->kernel->template_parameters, parameter;
    guint count = 0;
    while (tokens_next_item(&parameters, &parameter) && declarator_name(parameter)) {
        SourceTokens given = {0};
        tokens_next_item(&arguments, &given);
        g_autofree char *argument =
            tokens_start_with(parameter, "typename class")
                ? type_argument(program, source, declarator_name(parameter), given)
                : number_argument(program, state, source->custom, parameter, given);
        g_string_append_printf(entry, "%s%s", count++ ? ", " : "<", argument);
    }
    g_string_append(entry, count ? ">" : "");
    program->entry = g_string_free(entry, FALSE);
}

static void add_tile_size(KernelProgram *program, ConstantValue value)
{
    GArray *sizes = program->tile_sizes;
    if (!value.known || value.is_real || value.number < 2 || value.number > MAX_TILE ||
        sizes->len == MAX_TILE_SIZES)
        return;
    guint size = (guint)value.number;
    for (guint i = 0; i < sizes->len; i++)
        if (g_array_index(sizes, guint, i) == size)
            return;
    g_array_append_val(sizes, size);
}

static void read_shared_sides(KernelProgram *program, HostState *state, SourceTokens body)
{
    for (SourceTokens rest = body; (rest.at = tokens_find(rest, "__shared__"));) {
        while (!tokens_empty(rest) && !tokens_start_with(rest, ";")) {
            gboolean is_side = tokens_start_with(rest, "[");
            SourceTokens side = tokens_skip(&rest);
            for (const SourceToken *token = side.at; is_side && token < side.end; token++) {
                /* What is added to a side pads it, and is no tile. */
                if (!token_is(token - 1, "+"))
                    add_tile_size(program,
                                  host_state_value(state, (SourceTokens){token, token + 1}));
            }
        }
    }
}

static SourceTokens definition_of(const ProgramDetail *detail, const char *name)
{
    const SourceMacro *macro = g_hash_table_lookup(detail->unit->macros, name);
    if (macro)
        return macro->is_constant ? macro->body : (SourceTokens){0};
    for (guint i = 0; i < detail->unit->declarations->len; i++) {
        const SourceDeclaration *each = unit_declaration(detail->unit, i);
        SourceTokens list = {each->all.at, each->all.end - 1}, item;
        while (detail->kept[i] && each->kind == DECLARES_OTHER && tokens_next_item(&list, &item)) {
            const SourceToken *declared = declarator_name(item);
            if (declared && token_is(declared, name) && token_is(declared + 1, "="))
                return (SourceTokens){declared + 2, item.end};
        }
    }
    return (SourceTokens){0};
}

static void add_constant(KernelProgram *program, const char *name, ConstantValue value)
{
    if (program->parameter_count == KERNEL_MAX_PARAMETERS)
        return;
    SourceTokens definition = definition_of(program->detail, name);
    if (tokens_empty(definition))
        return;
    for (guint i = 0; i < program->parameter_count; i++)
        if (g_str_equal(program->parameters[i].name, name))
            return;
    program->detail->constants[program->parameter_count] =
        (SourceExtent){definition.at->start, definition.end[-1].end};
    program->parameters[program->parameter_count++] = (KernelParameter){
        .name = g_strdup(name), .type = SCALAR_I32, .is_constant = TRUE, .value = value.number};
}

static void read_named_numbers(KernelProgram *program, HostState *state, SourceTokens body,
                               GHashTable *seen)
{
    for (const SourceToken *token = body.at; token < body.end; token++) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, ".") ||
            !g_hash_table_add(seen, (char *)token->text))
            continue;
        ConstantValue value = host_state_variable(state, token->text);
        if (!value.known || value.is_real)
            continue;
        add_tile_size(program, value);
        add_constant(program, token->text, value);
    }
}

static void impose_template_value(gpointer name, gpointer value, gpointer state)
{
    host_state_impose(state, name, GPOINTER_TO_INT(value));
}

void program_read_constants(KernelProgram *program)
{
    ProgramDetail *detail = program->detail;
    const SourceDeclaration *kernel = detail->kernel;
    g_autoptr(HostState) state = host_state_new(detail->unit);
    g_hash_table_foreach(detail->template_values, impose_template_value, state);
    /* Stopping at the last token leaves the kernel's own constants known. */
    host_state_run_to(state, kernel->body.end - 1);

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    /* A parameter's value is the host code's, and no constant. */
    for (SourceTokens list = kernel->parameters, item; tokens_next_item(&list, &item);)
        if (declarator_name(item))
            g_hash_table_add(seen, (char *)declarator_name(item)->text);
    for (guint i = 0; i < detail->unit->declarations->len; i++)
        if (detail->kept[i])
            read_shared_sides(program, state, unit_declaration(detail->unit, i)->body);
    for (guint i = 0; i < detail->unit->declarations->len; i++)
        if (detail->kept[i])
            read_named_numbers(program, state, unit_declaration(detail->unit, i)->body, seen);
    read_named_numbers(program, state, kernel->parameters, seen);

    SourceTokens head = {kernel->all.at, kernel->name}, threads;
    if ((head.at = tokens_find(head, "__launch_bounds__"))) {
        head.at++;
        SourceTokens bounds = tokens_skip(&head);
        if (tokens_next_item(&bounds, &threads))
            program->launch_bounds = (guint)CLAMP(host_state_value(state, threads).number, 0, 1024);
    }
}
