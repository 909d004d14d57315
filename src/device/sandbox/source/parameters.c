/* The types and places of a kernel's parameters. */
#include "base/errors.h"
#include "device/sandbox/source/program-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ALIASES 16

typedef struct {
    ScalarType scalar;
    guint pointer_depth, lanes;
    gboolean is_const;
    const SourceDeclaration *record;
    SourceTokens arguments; /* of a struct that is a template */
} Type;

/* The first row that matches wins, so "long int" is long. */
static const struct {
    const char *names;
    ScalarType scalar;
    guint lanes;
} spellings[] = {
    {"float", SCALAR_F32, 1},
    {"double", SCALAR_F64, 1},
    {"half __half Half", SCALAR_F16, 1},
    {"__nv_bfloat16 nv_bfloat16 BFloat16", SCALAR_BF16, 1},
    {"float2", SCALAR_F32, 2},
    {"float4", SCALAR_F32, 4},
    {"double2", SCALAR_F64, 2},
    {"half2 __half2", SCALAR_F16, 2},
    {"int4", SCALAR_I32, 4},
    {"char bool int8_t uint8_t uchar", SCALAR_I8, 1},
    {"short int16_t uint16_t ushort", SCALAR_I16, 1},
    {"long size_t ssize_t ptrdiff_t int64_t uint64_t ulong", SCALAR_I64, 1},
    {"int unsigned signed uint int32_t uint32_t", SCALAR_I32, 1},
};

static const SourceDeclaration *type_named(const SourceUnit *unit, const SourceToken *name,
                                           const SourceDeclaration *other)
{
    for (guint i = 0; i < unit->declarations->len; i++) {
        const SourceDeclaration *each = unit_declaration(unit, i);
        if (each->kind != DECLARES_TYPE || each == other || !tokens_find(each->all, name->text) ||
            !(tokens_find(each->all, "{ typedef using")))
            continue;
        g_autoptr(GPtrArray) names = declaration_names(each);
        if (g_ptr_array_find_with_equal_func(names, name->text, g_str_equal, NULL))
            return each;
    }
    return NULL;
}

static gboolean read_scalar(const KernelProgram *program, SourceTokens tokens, Type *type)
{
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (tokens_find_outside(tokens, spellings[i].names)) {
            type->scalar = spellings[i].scalar;
            type->lanes = spellings[i].lanes;
            return TRUE;
        }
    for (const SourceToken *token = tokens.at; token < tokens.end; token++) {
        const char *given = g_hash_table_lookup(program->detail->template_types, token->text);
        if (!given || g_str_equal(given, token->text))
            continue;
        g_autoptr(GArray) spelling = tokens_read(given, program->detail->unit->strings);
        return read_scalar(program, tokens_of(spelling), type);
    }
    return FALSE;
}

/* `tokens` is what stands before a declarator's name. */
static Type read_type(const KernelProgram *program, SourceTokens tokens)
{
    Type type = {.lanes = 1};
    const SourceDeclaration *alias = NULL;
    for (int aliases = 0; aliases < MAX_ALIASES; aliases++) {
        const SourceToken *star = tokens_find(tokens, "*"), *angle = tokens_find(tokens, "<");
        type.is_const |=
            tokens_find((SourceTokens){tokens.at, star ? star : tokens.end}, "const") != NULL;
        for (const SourceToken *token = tokens.at; token < tokens.end; token++)
            type.pointer_depth += token_is(token, "*");
        if (read_scalar(program, (SourceTokens){tokens.at, angle ? angle : tokens.end}, &type))
            break;
        const SourceToken *name = declarator_name(tokens);
        if (!name || !(alias = type_named(program->detail->unit, name, alias)))
            break;
        if (tokens_find_outside(alias->all, "{")) {
            type.scalar = tokens_find_outside(alias->all, "enum") ? SCALAR_I32 : SCALAR_UNKNOWN;
            type.record = type.scalar ? NULL : alias;
            type.arguments = angle ? (SourceTokens){angle + 1, tokens.end} : (SourceTokens){0};
            break;
        }
        const SourceToken *equals = tokens_find_outside(alias->all, "=");
        tokens = equals ? (SourceTokens){equals + 1, alias->all.end}
                        : (SourceTokens){alias->all.at + 1, declarator_name(alias->all)};
        type.pointer_depth += !type.pointer_depth && tokens_find(alias->all, "[");
    }
    return type;
}

ScalarType program_scalar_type(const KernelProgram *program, SourceTokens type)
{
    return read_type(program, type).scalar;
}

/* `place` is a pointer's name. Is something stored through it here? */
static gboolean stores_through(const SourceToken *place, SourceTokens body)
{
    SourceTokens rest = {place + 1, body.end};
    if (place - 3 >= body.at &&
        (g_str_has_prefix(place[-2].text, "atomic") || g_str_has_prefix(place[-3].text, "atomic")))
        return TRUE;
    if (!tokens_start_with(rest, "["))
        return FALSE;
    while (tokens_start_with(rest, "["))
        tokens_skip(&rest);
    return tokens_start_with(rest, "= += -=");
}

static gboolean is_assigned(SourceTokens body, const SourceToken *name, const SourceToken *field)
{
    for (SourceTokens rest = body; (rest.at = tokens_find(rest, name->text)); rest.at++)
        if (!field ? stores_through(rest.at, body)
                   : rest.at + 2 < body.end && token_is(rest.at + 2, field->text) &&
                         stores_through(rest.at + 2, body))
            return TRUE;
    return FALSE;
}

typedef struct {
    KernelProgram *program;
    SourceTokens declaration;
    const SourceToken *name;
    guint argument;
    gsize offset;
} Argument;

/* The declaration without its name, fit for a cast: an array parameter is a pointer. */
static char *declared_type(const Argument *argument)
{
    GString *text = g_string_new(NULL);
    for (SourceTokens rest = argument->declaration;
         !tokens_empty(rest) && !token_is(rest.at, "=");) {
        const SourceToken *token = rest.at++;
        gpointer given =
            g_hash_table_lookup(argument->program->detail->template_types, token->text);
        if (token == argument->name && tokens_start_with(rest, "[")) {
            tokens_skip(&rest);
            g_string_append(text, tokens_start_with(rest, "[") ? " (*)" : " *");
        } else if (token != argument->name && !token_is(token, "const __restrict__ __restrict")) {
            g_string_append_printf(text, " %s", given ? (const char *)given : token->text);
        }
    }
    return g_strstrip(g_string_free(text, FALSE));
}

static gboolean add(Argument *argument, Type type, const SourceToken *field)
{
    KernelProgram *program = argument->program;
    gsize size = type.pointer_depth ? sizeof(gpointer) : scalar_size(type.scalar);
    gsize offset = divide_up(argument->offset, size) * size;
    argument->offset = offset + size;
    if (!type.scalar || (type.lanes > 1 && !type.pointer_depth) ||
        program->parameter_count == KERNEL_MAX_PARAMETERS ||
        argument->offset > KERNEL_MAX_ARGUMENT_BYTES)
        return FALSE;
    program->parameters[program->parameter_count++] = (KernelParameter){
        .name =
            g_strconcat(argument->name->text, field ? "." : NULL, field ? field->text : NULL, NULL),
        .type = type.scalar,
        .pointer_depth = type.pointer_depth,
        .declared_type = declared_type(argument),
        .is_const = type.is_const,
        .is_assigned = is_assigned(program->detail->kernel->body, argument->name, field),
        .value = NAN,
        .argument = argument->argument,
        .offset = offset,
    };
    return TRUE;
}

static gboolean add_fields(Argument *argument, Type record)
{
    g_autoptr(GArray) members = declaration_members(record.record);
    for (guint i = 0; i < members->len; i++) {
        const SourceDeclaration *member = &g_array_index(members, SourceDeclaration, i);
        SourceTokens list = member->all, item;
        const SourceToken *first = declarator_name(list);
        if (member->name || !first || member->kind != DECLARES_OTHER || tokens_find(list, "static"))
            continue;
        const SourceToken *star = tokens_find((SourceTokens){list.at, first}, "*");
        Type base = read_type(argument->program, (SourceTokens){list.at, star ? star : first});
        if (!base.scalar)
            base.scalar = program_scalar_type(argument->program, record.arguments);
        while (tokens_next_item(&list, &item)) {
            const SourceToken *field = declarator_name(item);
            Type type = base;
            for (const SourceToken *token = item.at; field && token < field; token++)
                type.pointer_depth += token_is(token, "*");
            if (!field || tokens_find(item, "[") || !add(argument, type, field))
                return FALSE;
        }
    }
    return TRUE;
}

/* A comma between a type's angle brackets does not end the parameter. */
static gboolean next_parameter(SourceTokens *list, SourceTokens *item)
{
    *item = *list;
    while (!tokens_empty(*list) && !tokens_start_with(*list, ","))
        if (tokens_start_with(*list, "<"))
            tokens_skip_angles(list);
        else
            tokens_skip(list);
    item->end = list->at;
    return tokens_take(list, ",") || !tokens_empty(*item);
}

gboolean program_read_parameters(KernelProgram *program, GError **error)
{
    SourceTokens list = program->detail->kernel->parameters, item;
    for (guint index = 0; next_parameter(&list, &item);) {
        const SourceToken *name = declarator_name(item);
        if (!name || token_is(name, "void"))
            continue;
        Argument argument = {program, item, name, index++};
        Type type = read_type(program, (SourceTokens){item.at, name == item.at ? item.end : name});
        if (tokens_start_with((SourceTokens){name + 1, item.end}, "["))
            type.pointer_depth++;
        if (type.record && !type.pointer_depth ? add_fields(&argument, type)
                                               : add(&argument, type, NULL))
            continue;
        g_autofree char *spelling = tokens_join(item);
        return fail_at_line(error, program->source_name, unit_line(program->detail->unit, name),
                            _("Lockstep cannot fill in the parameter “%s”. It passes numbers, "
                              "pointers to numbers, and plain structs of those, %d in all."),
                            spelling, KERNEL_MAX_PARAMETERS);
    }
    return TRUE;
}
