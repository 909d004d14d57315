/* What ptxas made of each line of a PTX text, read from the cubin of `ptxas -lineinfo`. */
#pragma once

#include <glib.h>

/* The kinds of machine instruction that came from a line. */
typedef enum {
    PTX_MADE_SUM = 1 << 0,
    PTX_MADE_PRODUCT = 1 << 1,
    PTX_MADE_FMA = 1 << 2,
    PTX_MADE_SCALED_PRODUCT = 1 << 3, /* a product that is also multiplied by 2, 4, 8 or 1/those */
    PTX_MADE_RESCALING = 1 << 4,      /* a product with 1/4 or 2²⁴, as around a reciprocal */
    PTX_MADE_SPECIAL = 1 << 5,        /* a question to the special function unit */
    PTX_MADE_RECIPROCAL = 1 << 6,     /* that question */
    PTX_MADE_SIGNED_SELECTION = 1 << 7, /* of two floats, with a change to the sign of one */
} PtxMade;

typedef struct {
    PtxMade made;
    /* Of a sum or a product of doubles: the lines that seem to have made its first two sources. */
    guint source_lines[2];
} PtxMachineLine;

/* A PtxMachineLine for each line, by its number. NULL if the cubin is damaged, or of another text.
 */
GArray *ptx_machine_code_read(const guint8 *cubin, gsize size, const char *text);
