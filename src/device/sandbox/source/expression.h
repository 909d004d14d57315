/* Works out the arithmetic that sizes a launch or a tile. Anything else is simply unknown. */
#pragma once

#include "device/sandbox/source/tokens.h"

typedef struct {
    double number;
    gboolean known, is_real;
    gboolean follows; /* it depends on a size that was given from outside */
    gboolean stale;   /* it depends on what looks like one of the program's own sizes */
} Value;

typedef struct Scope Scope;
struct Scope {
    /* `name` may be a member, as in "block.x". */
    Value (*look_up)(Scope *scope, const char *name);
    /* A call of one of the program's own functions. May be NULL. */
    Value (*call)(Scope *scope, const char *name, const Value *arguments, guint count);
    guint depth, steps; /* bound the work on hostile input */
};

/* A number that no integer holds is unknown and 0, so that any Value can be cast. */
static inline Value value_of(double number)
{
    gboolean fits = number > -0x1p62 && number < 0x1p62;
    return (Value){.number = fits ? number : 0, .known = fits};
}

Value expression_value(Tokens tokens, Scope *scope);

/* `symbol` is a binary operator of C. */
Value value_combine(Value left, const char *symbol, Value right);

/* The value after conversion to the type that `type` spells. */
Value value_convert(Value value, Tokens type);
