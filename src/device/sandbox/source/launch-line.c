/* Works out what a program's <<<…>>> line would ask for if its sizes were ours. */
#include "device/sandbox/source/program-private.h"

#include <math.h>

#define MAX_COPIES 8

/* How the host code spells what it passes for this parameter: "n", "d_A.width" or "512". */
static char *host_spelling(const KernelProgram *program, const KernelParameter *parameter,
                           SourceTokens *argument)
{
    *argument = (SourceTokens){0};
    if (parameter->is_constant)
        return g_strdup(parameter->name);
    SourceTokens list = program->detail->site.arguments;
    for (guint i = 0; i <= parameter->argument; i++)
        if (!tokens_next_item(&list, argument))
            *argument = (SourceTokens){0};
    if (tokens_start_with(*argument, "(") && argument->end - argument->at > 3)
        tokens_skip(argument); /* a cast */
    g_autofree char *spelling = tokens_join(*argument);
    return g_strconcat(spelling, strchr(parameter->name, '.'), NULL);
}

void program_read_launch(KernelProgram *program)
{
    const LaunchSite *site = &program->detail->site;
    const SourceUnit *unit = program->detail->unit;
    if (!site->name)
        return;
    const SourceToken *last = MIN(site->arguments.end, tokens_of(unit->tokens).end - 1);
    g_autofree char *text = g_strndup(unit->text + site->name->start,
                                      MAX(last->end, site->name->end) - site->name->start);
    g_autoptr(GRegex) blanks = g_regex_new("[ \t\r\n]+", G_REGEX_RAW, 0, NULL);
    program->launch_text = g_regex_replace_literal(blanks, text, -1, 0, " ", 0, NULL);
    program->launch_line = unit_line(unit, site->name);

    g_autoptr(HostState) state = host_state_new(unit);
    host_state_run_to(state, site->name);
    for (guint i = 0; i < program->parameter_count; i++) {
        KernelParameter *parameter = &program->parameters[i];
        if (parameter->pointer_depth || parameter->is_constant)
            continue;
        SourceTokens argument;
        g_autofree char *spelling = host_spelling(program, parameter, &argument);
        ConstantValue value = strchr(parameter->name, '.') ? host_state_variable(state, spelling)
                                                           : host_state_value(state, argument);
        parameter->value = value.known ? value.number : NAN;
    }
}

typedef struct {
    HostState *original, *ours;
    GHashTable *imposed; /* name → the address of its value */
    gboolean differs;    /* some size is not the program's own */
    gboolean conflicts;  /* one variable would have to hold two of our sizes */
} Resizing;

/* Imposes the value on the variable and on those that it was copied from. */
static void impose(Resizing *resizing, const char *name, const double *value)
{
    for (int copies = 0; name && copies < MAX_COPIES; copies++) {
        const double *earlier = g_hash_table_lookup(resizing->imposed, name);
        if (earlier) {
            resizing->conflicts |= *earlier != *value;
            return;
        }
        g_hash_table_insert(resizing->imposed, g_strdup(name), (gpointer)value);
        host_state_impose(resizing->ours, name, *value);
        name = host_state_origin(resizing->original, name);
    }
}

static void impose_sizes(Resizing *resizing, const KernelProgram *program, const double *values)
{
    for (guint i = 0; i < program->parameter_count; i++) {
        const KernelParameter *parameter = &program->parameters[i];
        if (isnan(values[i]) || parameter->pointer_depth || !scalar_is_whole(parameter->type))
            continue;
        SourceTokens argument;
        g_autofree char *spelling = host_spelling(program, parameter, &argument);
        if (*spelling && !g_ascii_isdigit(*spelling))
            impose(resizing, spelling, &values[i]);
        if (!isnan(parameter->value) && parameter->value != values[i]) {
            resizing->differs = TRUE;
            host_state_retire(resizing->ours, parameter->value);
        }
    }
}

/* A side of the grid that ignores our sizes was written for the program's own. */
static gboolean read_dim3(HostState *state, SourceTokens expression, gboolean is_grid, Dim3 *size,
                          ConstantValue *summary)
{
    ConstantValue sides[3];
    host_state_dim3(state, expression, sides);
    guint *axes[] = {&size->x, &size->y, &size->z};
    *summary = value_of(0);
    for (int axis = 0; axis < 3; axis++) {
        *axes[axis] = (guint)CLAMP(sides[axis].number, 0, G_MAXUINT);
        summary->known &= sides[axis].known;
        summary->follows |= sides[axis].follows;
        summary->stale |=
            (sides[axis].stale || (is_grid && !sides[axis].follows)) && sides[axis].number > 1;
    }
    return summary->known;
}

HostLaunch kernel_program_launch(const KernelProgram *program, const double *values,
                                 HostNamer namer, gconstpointer data)
{
    const LaunchSite *site = &program->detail->site;
    SourceTokens list = site->configuration, grid, block, shared;
    HostLaunch host = {0};
    if (!tokens_next_item(&list, &grid) || !tokens_next_item(&list, &block))
        return host;

    g_autoptr(HostState) original = host_state_new(program->detail->unit);
    g_autoptr(HostState) ours = host_state_new(program->detail->unit);
    g_autoptr(GHashTable) imposed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Resizing resizing = {original, ours, imposed};
    host_state_run_to(original, site->name);
    impose_sizes(&resizing, program, values);
    host_state_set_namer(ours, namer, data);
    host_state_run_to(ours, site->name);

    ConstantValue of_block, of_grid;
    host.knows_block = read_dim3(ours, block, FALSE, &host.launch.block, &of_block);
    host.knows_grid = read_dim3(ours, grid, TRUE, &host.launch.grid, &of_grid) && host.knows_block;
    host.follows_sizes = of_grid.follows || of_block.follows;

    host.for_other_sizes =
        host.knows_grid &&
        (resizing.conflicts || (resizing.differs && (!host.follows_sizes || of_grid.stale)));
    host.knows_grid &= !host.for_other_sizes;
    host.knows_block &= !(resizing.conflicts && of_block.follows);

    ConstantValue bytes =
        tokens_next_item(&list, &shared) ? host_state_value(ours, shared) : value_of(0);
    host.knows_shared = bytes.known && host.knows_block;
    host.launch.shared_bytes = (gsize)CLAMP(bytes.number, 0, G_MAXUINT);
    return host;
}
