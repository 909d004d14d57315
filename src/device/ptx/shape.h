/* How a variable is made of elements and members, as the -G PTX describes it. */
#pragma once

#include <glib.h>

typedef struct PtxShape PtxShape;

typedef struct {
    const char *name; /* NULL for a base class, or a member without one */
    guint64 offset;
    const PtxShape *shape;
} PtxMember;

/* A plain value has neither `element` nor `members`. */
struct PtxShape {
    guint64 size;            /* 0 for an array of unknown length */
    const PtxShape *element; /* of an array; its size is not 0 */
    const PtxMember *members;
    guint member_count;
    gboolean is_float;    /* of a plain value */
    gboolean holds_array; /* it is one, or one of its members holds one */
};

/* What the user would write after the variable's name to get to these bytes: "[3][0].x". The first
 * index may be out of range. */
char *ptx_shape_name_part(const PtxShape *shape, gint64 offset, guint64 bytes);

/* What an array of any number of dimensions is made of. Anything else is itself. */
const PtxShape *ptx_shape_get_innermost(const PtxShape *shape);
