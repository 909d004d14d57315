#include "device/sandbox/source/host-code.h"

#include <math.h>

#define MAX_CALLERS 3
#define MAX_LAUNCHES 8
#define MAX_DEPTH 100
#define ASSIGNMENTS "= += -= *= /= %= |= &= ^= ++ --"

struct HostState {
    ConstantScope scope;
    const SourceUnit *unit;
    GHashTable *variables, *imposed; /* name → ConstantValue */
    GHashTable *origins;             /* name → name */
    GArray *retired;
    HostNamer namer;
    gconstpointer namer_data;
    const SourceToken *stop;
    gboolean stopped, in_call;
    gboolean strayed; /* it took a branch whose condition is false */
    ConstantValue returned;
};

static void run_block(HostState *state, SourceTokens block, gboolean certain);

static gboolean next_launch(SourceTokens all, const char *kernel, LaunchSite *site)
{
    for (; (all.at = tokens_find(all, kernel)); all.at++) {
        SourceTokens rest = {all.at + 1, all.end};
        *site = (LaunchSite){.name = all.at};
        if (tokens_start_with(rest, "<"))
            site->template_arguments = tokens_skip_angles(&rest);
        all.at = rest.at - 1;
        /* Visual Studio writes << <grid, block>> >, so the brackets are read in two parts. */
        if (!tokens_take(&rest, "<<") || !tokens_take(&rest, "<"))
            continue;
        site->configuration.at = rest.at;
        for (; rest.at + 2 < rest.end && !tokens_start_with(rest, ";"); tokens_skip(&rest))
            if (token_is(rest.at, ">> >") && token_is(rest.at + 1, "> >>") &&
                token_is(rest.at + 2, "(")) {
                site->configuration.end = rest.at;
                rest.at += 2;
                site->arguments = tokens_skip(&rest);
                return TRUE;
            }
    }
    return FALSE;
}

gboolean launch_site_find(const SourceUnit *unit, const char *kernel, LaunchSite *site)
{
    SourceTokens rest = tokens_of(unit->tokens);
    for (int tried = 0; tried < MAX_LAUNCHES && next_launch(rest, kernel, site); tried++) {
        g_autoptr(HostState) state = host_state_new(unit);
        host_state_run_to(state, site->name);
        if (!state->strayed)
            return TRUE;
        rest.at = site->name + 1;
    }
    return next_launch(tokens_of(unit->tokens), kernel, site);
}

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void store(GHashTable *table, const char *name, ConstantValue value)
{
    g_hash_table_insert(table, g_strdup(name), g_memdup2(&value, sizeof value));
}

static ConstantValue size_of(const char *type)
{
    static const struct {
        const char *names;
        int size;
    } sizes[] = {{"char", 1}, {"half __half short", 2}, {"float int unsigned", 4}, {"double", 8}};
    for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (*type && token_is(&(SourceToken){.text = type}, sizes[i].names))
            return value_of(sizes[i].size);
    return (ConstantValue){0};
}

static ConstantValue look_up(ConstantScope *scope, const char *name)
{
    HostState *state = (HostState *)scope;
    const ConstantValue *imposed = g_hash_table_lookup(state->imposed, name);
    const ConstantValue *variable = g_hash_table_lookup(state->variables, name);
    const SourceMacro *macro = g_hash_table_lookup(state->unit->macros, name);
    if (imposed)
        return *imposed;
    double named = state->namer ? state->namer(name, state->namer_data) : NAN;
    if (!isnan(named))
        return (ConstantValue){.number = named, .known = TRUE, .follows = TRUE};
    if (g_str_has_prefix(name, "sizeof "))
        return size_of(name + strlen("sizeof "));
    ConstantValue value = variable ? *variable
                          : macro  ? expression_value(macro->body, scope)
                                   : (ConstantValue){0};
    for (guint i = 0; i < state->retired->len && !value.follows; i++)
        value.stale |= value.number == g_array_index(state->retired, double, i);
    return value;
}

static ConstantValue call(ConstantScope *scope, const char *name, const ConstantValue *arguments,
                          guint count)
{
    HostState *state = (HostState *)scope;
    const SourceDeclaration *function = g_hash_table_lookup(state->unit->functions, name);
    /* Only a helper such as a rounded-up division is worth following. */
    if (!function || count == 0 || !arguments[0].known)
        return (ConstantValue){0};

    g_autoptr(HostState) callee = host_state_new(state->unit);
    callee->scope = *scope;
    callee->in_call = TRUE;
    SourceTokens parameters = function->parameters, parameter;
    for (guint i = 0; i < count && tokens_next_item(&parameters, &parameter); i++)
        if (declarator_name(parameter))
            store(callee->variables, declarator_name(parameter)->text,
                  value_convert(arguments[i], parameter));
    run_block(callee, function->body, TRUE);
    scope->steps = callee->scope.steps;
    return value_convert(callee->returned, (SourceTokens){function->all.at, function->name});
}

HostState *host_state_new(const SourceUnit *unit)
{
    HostState *state = g_new(HostState, 1);
    *state = (HostState){{look_up, call}, unit,        table_new(),
                         table_new(),     table_new(), g_array_new(FALSE, FALSE, sizeof(double))};
    return state;
}

void host_state_free(HostState *state)
{
    if (!state)
        return;
    g_hash_table_unref(state->variables);
    g_hash_table_unref(state->imposed);
    g_hash_table_unref(state->origins);
    g_array_unref(state->retired);
    g_free(state);
}

void host_state_impose(HostState *state, const char *name, double number)
{
    store(state->imposed, name, (ConstantValue){.number = number, .known = TRUE, .follows = TRUE});
}

void host_state_set_namer(HostState *state, HostNamer namer, gconstpointer data)
{
    state->namer = namer;
    state->namer_data = data;
}

void host_state_retire(HostState *state, double number)
{
    g_array_append_val(state->retired, number);
}

ConstantValue host_state_value(HostState *state, SourceTokens expression)
{
    return expression_value(expression, &state->scope);
}

ConstantValue host_state_variable(HostState *state, const char *name)
{
    return look_up(&state->scope, name);
}

const char *host_state_origin(const HostState *state, const char *name)
{
    return g_hash_table_lookup(state->origins, name);
}

static void list_as_dim3(HostState *state, SourceTokens list, ConstantValue sizes[3])
{
    SourceTokens item;
    for (int axis = 0; axis < 3; axis++) {
        sizes[axis] = tokens_next_item(&list, &item) ? host_state_value(state, item) : value_of(1);
        sizes[axis].number = (double)(gint64)sizes[axis].number;
        sizes[axis].is_real = FALSE;
    }
}

void host_state_dim3(HostState *state, SourceTokens expression, ConstantValue sizes[3])
{
    g_autofree char *name = tokens_join(expression);
    g_autofree char *member = g_strconcat(name, ".x", NULL);
    if (g_hash_table_contains(state->variables, member)) {
        for (int axis = 0; axis < 3; axis++) {
            member[strlen(name) + 1] = (char)('x' + axis);
            sizes[axis] = host_state_variable(state, member);
        }
    } else if (tokens_take(&expression, "dim3 make_uint3") || tokens_start_with(expression, "{")) {
        list_as_dim3(state, tokens_skip(&expression), sizes);
    } else {
        list_as_dim3(state, expression, sizes);
    }
}

static void store_dim3(HostState *state, const char *name, const ConstantValue sizes[3],
                       gboolean certain)
{
    for (int axis = 0; axis < 3; axis++) {
        g_autofree char *member = g_strdup_printf("%s.%c", name, 'x' + axis);
        store(state->variables, member, certain ? sizes[axis] : (ConstantValue){0});
    }
}

static void assign(HostState *state, const char *name, SourceTokens type, SourceTokens source,
                   gboolean certain)
{
    g_autofree char *member = g_strconcat(name, ".x", NULL);
    if (tokens_find(type, "dim3") || tokens_start_with(source, "dim3") ||
        (tokens_empty(type) && g_hash_table_contains(state->variables, member))) {
        ConstantValue sizes[3];
        host_state_dim3(state, source, sizes);
        store_dim3(state, name, sizes, certain);
        return;
    }
    ConstantValue value = value_convert(host_state_value(state, source), type);
    const ConstantValue *before = g_hash_table_lookup(state->variables, name);
    if (tokens_empty(type) && !(before && before->is_real))
        value = (ConstantValue){(double)(gint64)value.number, value.known, FALSE, value.follows,
                                value.stale};
    store(state->variables, name, certain ? value : (ConstantValue){0});
    if (!tokens_empty(source) && source.at->kind == TOKEN_NAME &&
        !tokens_find(source, "+ - * / % << >> ? ("))
        g_hash_table_insert(state->origins, g_strdup(name), tokens_join(source));
}

static void run_assignment(HostState *state, SourceTokens statement, const SourceToken *sign,
                           gboolean certain)
{
    SourceTokens target = {statement.at, sign}, source = {sign + 1, statement.end};
    g_autofree char *name = tokens_join(tokens_empty(target) ? source : target);
    if (token_is(sign, "=")) {
        /* In a = b = c, both take the value of c. */
        for (const SourceToken *next; (next = tokens_find_outside(source, "="));)
            source.at = next + 1;
        assign(state, name, (SourceTokens){0}, source, certain);
        const SourceToken *second =
            tokens_find_outside((SourceTokens){sign + 1, statement.end}, "=");
        g_autofree char *other = second ? tokens_join((SourceTokens){sign + 1, second}) : NULL;
        if (other)
            assign(state, other, (SourceTokens){0}, source, certain);
        return;
    }
    ConstantValue change = token_is(sign, "++ --") ? value_of(1) : host_state_value(state, source);
    ConstantValue value =
        value_combine(host_state_variable(state, name), (char[]){*sign->text, 0}, change);
    store(state->variables, name, certain ? value : (ConstantValue){0});
}

static void run_declaration(HostState *state, SourceTokens list, SourceTokens type,
                            gboolean certain)
{
    for (SourceTokens item; tokens_next_item(&list, &item);) {
        const SourceToken *name = declarator_name(item);
        if (!name)
            continue;
        SourceTokens source = {name + 1, item.end};
        if (!tokens_take(&source, "=") && tokens_start_with(source, "( {")) {
            SourceTokens group = source;
            source = tokens_skip(&group);
        }
        assign(state, name->text, type, source, certain);
    }
}

static void run_simple(HostState *state, SourceTokens statement, gboolean certain)
{
    const SourceToken *sign = tokens_find_outside(statement, ASSIGNMENTS);
    const SourceToken *name = declarator_name(statement);
    if (tokens_take(&statement, "return")) {
        state->returned = certain ? host_state_value(state, statement) : (ConstantValue){0};
        state->stopped = state->in_call;
    } else if (name && name > statement.at && (!sign || name < sign) &&
               (name[-1].kind == TOKEN_NAME || token_is(name - 1, "* &"))) {
        run_declaration(state, statement, (SourceTokens){statement.at, name}, certain);
    } else if (sign) {
        run_assignment(state, statement, sign, certain);
    }
}

static SourceTokens take_statement(SourceTokens *rest, guint depth)
{
    SourceTokens statement = *rest;
    if (depth < MAX_DEPTH && tokens_take(rest, "if for while switch")) {
        tokens_take(rest, "constexpr");
        tokens_skip(rest);
        take_statement(rest, depth + 1);
        if (token_is(statement.at, "if") && tokens_take(rest, "else"))
            take_statement(rest, depth + 1);
    } else if (tokens_start_with(*rest, "{")) {
        tokens_skip(rest);
    } else if (tokens_start_with(*rest, "case default")) {
        const SourceToken *colon = tokens_find_outside(*rest, ":");
        rest->at = colon ? colon + 1 : rest->end;
    } else if (!tokens_take(rest, "do try")) {
        const SourceToken *semicolon = tokens_find_outside(*rest, ";");
        rest->at = semicolon ? semicolon + 1 : rest->end;
    }
    statement.end = rest->at;
    return statement;
}

static gboolean holds(SourceTokens tokens, const SourceToken *place)
{
    return place && place >= tokens.at && place < tokens.end;
}

/* The branch that holds the launch is taken whatever its condition. One that may or may not run
 * leaves all that it assigns unknown. */
static void run_control(HostState *state, SourceTokens statement, gboolean certain)
{
    gboolean is_if = token_is(statement.at++, "if");
    tokens_take(&statement, "constexpr");
    ConstantValue condition = host_state_value(state, tokens_skip(&statement));
    SourceTokens first = take_statement(&statement, 0), second = statement;
    tokens_take(&second, "else");
    if (holds(first, state->stop) || holds(second, state->stop)) {
        state->strayed |=
            is_if && condition.known && (condition.number != 0) != holds(first, state->stop);
        run_block(state, holds(first, state->stop) ? first : second, certain);
    } else if (is_if && condition.known) {
        run_block(state, condition.number != 0 ? first : second, certain);
    } else {
        run_block(state, first, FALSE);
        run_block(state, second, FALSE);
    }
}

static void run_block(HostState *state, SourceTokens block, gboolean certain)
{
    if (state->scope.depth > MAX_DEPTH)
        return;
    state->scope.depth++;
    while (!tokens_empty(block) && !state->stopped) {
        SourceTokens statement = take_statement(&block, 0);
        if (tokens_start_with(statement, "{"))
            run_block(state, tokens_skip(&statement), certain);
        else if (tokens_start_with(statement, "if for while switch"))
            run_control(state, statement, certain);
        else if (holds(statement, state->stop))
            state->stopped = TRUE;
        else
            run_simple(
                state,
                (SourceTokens){statement.at, statement.end - token_is(statement.end - 1, ";")},
                certain);
    }
    state->scope.depth--;
}

static const SourceToken *first_call_of(const SourceUnit *unit, const SourceDeclaration *function)
{
    for (guint i = 0; i < unit->declarations->len; i++) {
        const SourceDeclaration *caller = unit_declaration(unit, i);
        const SourceToken *use =
            caller == function ? NULL : tokens_find(caller->body, function->name->text);
        if (use && tokens_start_with((SourceTokens){use + 1, caller->body.end}, "("))
            return use;
    }
    return NULL;
}

static void run_to(HostState *state, const SourceToken *place, guint callers);

/* A launch often stands in a wrapper, whose parameters get their values from main(). */
static void take_arguments(HostState *state, const SourceDeclaration *function, guint callers)
{
    const SourceToken *use = callers < MAX_CALLERS ? first_call_of(state->unit, function) : NULL;
    SourceTokens rest = {use ? use + 1 : NULL, use ? tokens_of(state->unit->tokens).end : NULL};
    SourceTokens arguments = tokens_skip(&rest), parameters = function->parameters, parameter,
                 argument;
    if (use)
        run_to(state, use, callers + 1);
    while (tokens_next_item(&parameters, &parameter)) {
        const SourceToken *name = declarator_name(parameter);
        gboolean given = tokens_next_item(&arguments, &argument);
        if (name)
            assign(state, name->text, parameter, given ? argument : (SourceTokens){0}, given);
    }
}

static void run_to(HostState *state, const SourceToken *place, guint callers)
{
    for (guint i = 0; i < state->unit->declarations->len; i++) {
        const SourceDeclaration *each = unit_declaration(state->unit, i);
        if (each->kind != DECLARES_FUNCTION || !holds(each->body, place))
            continue;
        take_arguments(state, each, callers);
        state->stop = place;
        run_block(state, each->body, TRUE);
        state->stopped = FALSE;
    }
}

void host_state_run_to(HostState *state, const SourceToken *place)
{
    state->stop = place;
    for (guint i = 0; i < state->unit->declarations->len; i++) {
        const SourceDeclaration *each = unit_declaration(state->unit, i);
        const SourceToken *brace =
            tokens_start_with(each->all, "enum") ? tokens_find(each->all, "{") : NULL;
        if (brace)
            run_declaration(state, tokens_skip(&(SourceTokens){brace, each->all.end}),
                            (SourceTokens){0}, TRUE);
        else if (each->kind == DECLARES_OTHER)
            run_block(state, each->all, TRUE);
    }
    state->stopped = FALSE;
    run_to(state, place, 0);
}
