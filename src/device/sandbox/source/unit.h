/* Private to this folder: a program after preprocessing, cut into its top-level declarations. */
#pragma once

#include "device/sandbox/source/expression.h"

/* The file name that both compilers give the user's own lines. */
#define UNIT_FILE_NAME "kernel.cu"

typedef struct {
    guint start, end;
} SourceExtent;

typedef struct {
    SourceTokens body;
    SourceTokens parameters;
    gboolean takes_arguments;
    /* A number. Its uses are left unexpanded, so that it keeps its name as a variable does. */
    gboolean is_constant;
    gboolean expanding;
} SourceMacro;

typedef enum { DECLARES_FUNCTION, DECLARES_TYPE, DECLARES_OTHER } SourceDeclarationKind;

typedef struct {
    SourceDeclarationKind kind;
    SourceTokens all;
    SourceTokens template_parameters;
    const char *scope; /* "" or "outer::inner::" */
    /* A function's. A prototype has no body. */
    const SourceToken *name;
    SourceTokens parameters, body;
    gboolean has_body;
} SourceDeclaration;

typedef struct {
    char *text; /* with the program's own headers pasted in */
    GArray
        *user_lines; /* guint: for each line of `text`, the user's line or that of its #include */
    gboolean is_builtin;    /* it includes a header of Lockstep's own kernels */
    gboolean has_plain_asm; /* inline assembly under no condition that depends on the compiler */
    GStringChunk *strings;
    GArray *raw_tokens, *tokens; /* before and after preprocessing */
    GHashTable *macros;
    GArray *directives;     /* SourceExtent: those that the compiler is to see */
    GArray *declarations;   /* SourceDeclaration */
    GHashTable *functions;  /* name → the SourceDeclaration of its first definition */
    GHashTable *namespaces; /* the names of those that it opens */
} SourceUnit;

/* `folder` is where quoted headers are looked for, or NULL. Fails only past a limit. */
SourceUnit *unit_read(const char *text, const char *folder, GError **error);
void unit_free(SourceUnit *unit);
guint unit_line(const SourceUnit *unit, const SourceToken *token);

/* The stages of unit_read(). */
gboolean unit_preprocess(SourceUnit *unit, GError **error);
void unit_find_declarations(SourceUnit *unit);

static inline const SourceDeclaration *unit_declaration(const SourceUnit *unit, guint index)
{
    return &g_array_index(unit->declarations, SourceDeclaration, index);
}

/* SourceDeclaration: those inside a struct or a class. */
GArray *declaration_members(const SourceDeclaration *type);

/* The names that it introduces, borrowed from the unit. */
GPtrArray *declaration_names(const SourceDeclaration *declaration);

/* The name in "const float *name[4] = value", or NULL. */
const SourceToken *declarator_name(SourceTokens declarator);

/* Steps over __align__(…) and its kin. */
gboolean tokens_take_attribute(SourceTokens *tokens);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceUnit, unit_free)
