/* Private to this folder: a program after preprocessing, cut into its top-level declarations. */
#pragma once

#include "device/sandbox/source/expression.h"

/* The file name that both compilers give the user's own lines. */
#define UNIT_FILE_NAME "kernel.cu"

typedef struct {
    guint start, end;
} Extent;

typedef struct {
    Tokens body;
    Tokens parameters;
    gboolean takes_arguments;
    /* A number. Its uses are left unexpanded, so that it keeps its name as a variable does. */
    gboolean is_constant;
    gboolean expanding;
} Macro;

typedef enum { DECLARES_FUNCTION, DECLARES_TYPE, DECLARES_OTHER } DeclarationKind;

typedef struct {
    DeclarationKind kind;
    Tokens all;
    Tokens template_parameters;
    const char *scope; /* "" or "outer::inner::" */
    /* A function's. A prototype has no body. */
    const Token *name;
    Tokens parameters, body;
    gboolean has_body;
} Declaration;

typedef struct {
    char *text; /* with the program's own headers pasted in */
    GArray
        *user_lines; /* guint: for each line of `text`, the user's line or that of its #include */
    gboolean is_builtin;    /* it includes a header of Lockstep's own kernels */
    gboolean has_plain_asm; /* inline assembly under no condition that depends on the compiler */
    GStringChunk *strings;
    GArray *raw_tokens, *tokens; /* before and after preprocessing */
    GHashTable *macros;
    GArray *directives;     /* Extent: those that the compiler is to see */
    GArray *declarations;   /* Declaration */
    GHashTable *functions;  /* name → the Declaration of its first definition */
    GHashTable *namespaces; /* the names of those that it opens */
} Unit;

/* `folder` is where quoted headers are looked for, or NULL. Fails only past a limit. */
Unit *unit_read(const char *text, const char *folder, GError **error);
void unit_free(Unit *unit);
guint unit_line(const Unit *unit, const Token *token);

/* The stages of unit_read(). */
gboolean unit_preprocess(Unit *unit, GError **error);
void unit_find_declarations(Unit *unit);

static inline const Declaration *unit_declaration(const Unit *unit, guint index)
{
    return &g_array_index(unit->declarations, Declaration, index);
}

/* Declaration: those inside a struct or a class. */
GArray *declaration_members(const Declaration *type);

/* The names that it introduces, borrowed from the unit. */
GPtrArray *declaration_names(const Declaration *declaration);

/* The name in "const float *name[4] = value", or NULL. */
const Token *declarator_name(Tokens declarator);

/* Steps over __align__(…) and its kin. */
gboolean tokens_take_attribute(Tokens *tokens);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)
