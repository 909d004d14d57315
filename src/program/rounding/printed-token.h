/* The numbers in a line of a program's output, one by one, with the text around each. */
#pragma once

#include "program/rounding/printed.h"

typedef struct {
    PrintedNumber number;
    Span before, after; /* the text since the last number, and the rest of the line */
    gboolean is_index;  /* it is in square brackets */
} PrintedToken;

/* Takes the next number off the front of `rest`. Digits within a name are none. */
gboolean printed_next_token(Span *rest, PrintedToken *token);
