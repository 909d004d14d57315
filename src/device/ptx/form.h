/* The words after an opcode, such as the ".rn.ftz.f32" of an add: its types and its modifiers. */
#pragma once

#include <glib.h>

typedef enum {
    PTX_NO_TYPE,
    PTX_PRED,
    PTX_B8,
    PTX_B16,
    PTX_B32,
    PTX_B64,
    PTX_B128,
    PTX_U4,
    PTX_U8,
    PTX_U16,
    PTX_U32,
    PTX_U64,
    PTX_U16X2,
    PTX_S4,
    PTX_S8,
    PTX_S16,
    PTX_S32,
    PTX_S64,
    PTX_S16X2,
    PTX_E4M3,
    PTX_E5M2,
    PTX_F16,
    PTX_BF16,
    PTX_TF32,
    PTX_F32,
    PTX_F64,
    PTX_E4M3X2,
    PTX_E5M2X2,
    PTX_F16X2,
    PTX_BF16X2,
    PTX_TYPE_COUNT,
} PtxType;

typedef struct {
    const char *name;
    guint bits;
    PtxType half; /* of a pair, the type of each half; else PTX_NO_TYPE */
} PtxTypeTraits;

extern const PtxTypeTraits ptx_types[PTX_TYPE_COUNT];

/* Sets of types. */
#define PTX_ONLY(type) (1U << (type))
#define PTX_RANGE(first, last) (2 * PTX_ONLY(last) - PTX_ONLY(first))
#define PTX_BITS PTX_RANGE(PTX_B8, PTX_B64)
#define PTX_SIGNED PTX_RANGE(PTX_S4, PTX_S16X2)
#define PTX_INTEGERS (PTX_RANGE(PTX_U8, PTX_U16X2) | PTX_RANGE(PTX_S8, PTX_S16X2))
#define PTX_FLOATS PTX_RANGE(PTX_E4M3, PTX_BF16X2)
#define PTX_VALUES (PTX_BITS | PTX_INTEGERS | PTX_FLOATS)
#define PTX_UNTYPED PTX_ONLY(PTX_NO_TYPE)

static inline gboolean ptx_type_is(PtxType type, guint32 set)
{
    return (PTX_ONLY(type) & set) != 0;
}

static inline guint ptx_type_bytes(PtxType type)
{
    return (ptx_types[type].bits + 7) / 8;
}

/* The type's own bits of `value`, with the sign extended if it has one. */
static inline guint64 ptx_type_extend(PtxType type, guint64 value)
{
    guint spare = (64 - ptx_types[type].bits) & 63;
    return ptx_type_is(type, PTX_SIGNED) ? (guint64)((gint64)(value << spare) >> spare)
                                         : value << spare >> spare;
}

typedef enum {
    PTX_GENERIC,
    PTX_GLOBAL,
    PTX_CONSTANT,
    PTX_SHARED,
    PTX_LOCAL,
    PTX_PARAMETER,
} PtxSpace;

typedef enum { PTX_TO_NEAREST, PTX_TO_ZERO, PTX_DOWN, PTX_UP, PTX_TIES_AWAY } PtxRounding;

/* A comparison is the set of outcomes for which it holds. */
enum { PTX_LESS = 1, PTX_EQUAL = 2, PTX_GREATER = 4, PTX_UNORDERED = 8 };

typedef enum { PTX_NO_COMBINER, PTX_AND, PTX_OR, PTX_XOR } PtxCombiner;

typedef enum {
    PTX_WEAK,
    PTX_VOLATILE,
    PTX_RELAXED,
    PTX_ACQUIRE,
    PTX_RELEASE,
    PTX_ACQUIRE_RELEASE,
} PtxOrder;

typedef enum { PTX_SCOPE_DEVICE, PTX_SCOPE_BLOCK, PTX_SCOPE_SYSTEM } PtxScope;

/* The kinds of modifier. Each opcode says which it heeds, so none is ever ignored in silence. */
typedef enum {
    PTX_MOD_ROUNDING = 1 << 0,
    PTX_MOD_TO_INTEGER = 1 << 1, /* .rni and its like */
    PTX_MOD_FTZ = 1 << 2,
    PTX_MOD_SAT = 1 << 3,
    PTX_MOD_SATFINITE = 1 << 4,
    PTX_MOD_RELU = 1 << 5,
    PTX_MOD_NAN = 1 << 6,
    PTX_MOD_CARRY_OUT = 1 << 7,
    PTX_MOD_COMPARISON = 1 << 8,
    PTX_MOD_COMBINER = 1 << 9,
    PTX_MOD_SPACE = 1 << 10,
    PTX_MOD_VECTOR = 1 << 11,
    PTX_MOD_ORDER = 1 << 12,
    PTX_MOD_SCOPE = 1 << 13,
    PTX_MOD_SHAPE = 1 << 14,
    PTX_MOD_LAYOUT = 1 << 15,
    PTX_MOD_TRANSPOSE = 1 << 16,
    PTX_MOD_GEOMETRY = 1 << 17,
    PTX_MOD_EDGE = 1 << 18,
    PTX_MOD_FOLDED = 1 << 19, /* no word: ptxas works out this approximate instruction itself */
} PtxModifiers;

/* Of a texture or a surface. */
typedef enum {
    PTX_1D,
    PTX_2D,
    PTX_3D,
    PTX_LAYERS_1D,
    PTX_LAYERS_2D,
    PTX_CUBE,
    PTX_LAYERS_CUBE,
} PtxGeometry;

/* What a surface does with a place outside it. */
typedef enum { PTX_OUTSIDE_TRAPS, PTX_OUTSIDE_CLAMPS, PTX_OUTSIDE_IS_ZERO } PtxSurfaceEdge;

#define PTX_MOST_TYPES 4 /* mma names those of D, A, B and C */

typedef struct {
    PtxModifiers modifiers; /* the kinds that it has */
    PtxType type;           /* the first type; of a pair, the type of each half */
    PtxType types[PTX_MOST_TYPES];
    PtxSpace spaces[2];
    PtxRounding rounding;
    guint comparison;
    PtxCombiner combiner;
    PtxOrder order;
    PtxScope scope;
    PtxGeometry geometry;
    PtxSurfaceEdge edge;
    guint8 m, n, k;
    guint8 is_column_major[2];
    guint8 type_count, space_count, layout_count;
} PtxForm;

/* PTX_NO_TYPE if the word is none. Words here come without their dots. */
PtxType ptx_type_named(const char *word);

/* Adds a word to a form. FALSE if it is unknown. */
gboolean ptx_form_add(PtxForm *form, const char *word);
