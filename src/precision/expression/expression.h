/* A C-like expression, parsed. It never changes, so any thread may read one. */
#pragma once

#include "precision/step.h"

#include <glib.h>
#include <mpfr.h>

#define EXPRESSION_MAX_LENGTH 20000 /* bytes, in the expression and in its variables */
#define EXPRESSION_MAX_NODES 1000   /* numbers and operations */
#define EXPRESSION_MAX_DEPTH 200

typedef enum { INPUT_RATIONAL, INPUT_PI, INPUT_E, INPUT_SPECIAL } InputKind;

typedef struct {
    FormulaStep step; /* with the types that C gives it */
    char *text;       /* as typed */
    char *name;       /* the variable that holds it, or NULL */

    /* For OP_INPUT. */
    InputKind kind;
    mpq_t rational;
    double special; /* an infinity, a NaN or −0 */
} ExpressionNode;

typedef struct {
    ExpressionNode *nodes; /* operands come before their operation, and the result is last */
    guint count;
    gboolean names_types; /* it has a cast, a declaration, a suffix or a call such as sinf */
} Expression;

/* Where the text is at fault, in bytes. */
typedef struct {
    gboolean in_variables;
    gsize offset, length;
} ExpressionPlace;

/* `variables` holds definitions such as "a = 1, float b = 2", and may be NULL. With
 * `has_argument`, one name stays undefined and becomes OP_ARGUMENT. `place` may be NULL. */
Expression *expression_parse(const char *text, const char *variables, gboolean has_argument,
                             ExpressionPlace *place, GError **error);
void expression_free(Expression *expression);

/* The name of the argument, or NULL if there is none. */
const char *expression_argument(const Expression *expression);

/* The variable's name, or else the text, shortened to fit in a sentence. */
char *node_label(const ExpressionNode *node);

/* An input's value, rounded once to the type. */
Slot node_input(const ExpressionNode *node, ValueType type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)
