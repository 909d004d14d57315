/* Works out the arithmetic that sizes a launch or a tile. Anything else is simply unknown. */
#pragma once

#include "device/sandbox/source/tokens.h"

typedef struct {
    double number;
    gboolean known, is_real;
    gboolean follows; /* it depends on a size that was given from outside */
    gboolean stale;   /* it depends on what looks like one of the program's own sizes */
} ConstantValue;

typedef struct ConstantScope ConstantScope;
struct ConstantScope {
    /* `name` may be a member, as in "block.x". */
    ConstantValue (*look_up)(ConstantScope *scope, const char *name);
    /* A call of one of the program's own functions. May be NULL. */
    ConstantValue (*call)(ConstantScope *scope, const char *name, const ConstantValue *arguments,
                          guint count);
    guint depth, steps; /* bound the work on hostile input */
};

/* A number that no integer holds is unknown and 0, so that any ConstantValue can be cast. */
static inline ConstantValue value_of(double number)
{
    gboolean fits = number > -0x1p62 && number < 0x1p62;
    return (ConstantValue){.number = fits ? number : 0, .known = fits};
}

ConstantValue expression_value(SourceTokens tokens, ConstantScope *scope);

/* `symbol` is a binary operator of C. */
ConstantValue value_combine(ConstantValue left, const char *symbol, ConstantValue right);

/* The value after conversion to the type that `type` spells. */
ConstantValue value_convert(ConstantValue value, SourceTokens type);
