/* A computed value as people read it, held against the true one. */
#pragma once

#include "base/number.h"
#include "precision/expression/exact.h"

typedef struct {
    ValueType type;
    Slot slot;
    char text[48];            /* with all the digits that tell the type's numbers apart */
    int wrong_from, wrong_to; /* the bytes of `text` that the error reaches */
    int right_digits;         /* −1 where that is not known */
    char bits[24];            /* hexadecimal; two words for double-single; "" for 80 bits */
    double error;             /* see exact_error() */
} NumberReading;

/* `exact` may be NULL. */
NumberReading number_reading_new(ValueType type, Slot slot, const ExactValue *exact);

/* The same number with the same sign, or both NaN. */
gboolean slot_same(Slot first, Slot second);

/* As printf's %g would, in any locale; `padded` keeps the zeros at the end. */
char *digits_text(mpfr_srcptr number, int digits, gboolean padded);

/* Every digit of a double. */
char *digits_in_full(double value);
