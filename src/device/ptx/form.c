/* Reads the words after an opcode. */
#include "device/ptx/form.h"

#include <stdio.h>
#include <string.h>

const PtxTypeTraits ptx_types[PTX_TYPE_COUNT] = {
    [PTX_NO_TYPE] = {.name = "", .bits = 32},
    [PTX_PRED] = {.name = "pred", .bits = 1},
    [PTX_B8] = {.name = "b8", .bits = 8},
    [PTX_B16] = {.name = "b16", .bits = 16},
    [PTX_B32] = {.name = "b32", .bits = 32},
    [PTX_B64] = {.name = "b64", .bits = 64},
    [PTX_B128] = {.name = "b128", .bits = 128},
    [PTX_U4] = {.name = "u4", .bits = 4},
    [PTX_U8] = {.name = "u8", .bits = 8},
    [PTX_U16] = {.name = "u16", .bits = 16},
    [PTX_U32] = {.name = "u32", .bits = 32},
    [PTX_U64] = {.name = "u64", .bits = 64},
    [PTX_U16X2] = {.name = "u16x2", .bits = 32, .half = PTX_U16},
    [PTX_S4] = {.name = "s4", .bits = 4},
    [PTX_S8] = {.name = "s8", .bits = 8},
    [PTX_S16] = {.name = "s16", .bits = 16},
    [PTX_S32] = {.name = "s32", .bits = 32},
    [PTX_S64] = {.name = "s64", .bits = 64},
    [PTX_S16X2] = {.name = "s16x2", .bits = 32, .half = PTX_S16},
    [PTX_E4M3] = {.name = "e4m3", .bits = 8},
    [PTX_E5M2] = {.name = "e5m2", .bits = 8},
    [PTX_F16] = {.name = "f16", .bits = 16},
    [PTX_BF16] = {.name = "bf16", .bits = 16},
    [PTX_TF32] = {.name = "tf32", .bits = 32},
    [PTX_F32] = {.name = "f32", .bits = 32},
    [PTX_F64] = {.name = "f64", .bits = 64},
    [PTX_E4M3X2] = {.name = "e4m3x2", .bits = 16, .half = PTX_E4M3},
    [PTX_E5M2X2] = {.name = "e5m2x2", .bits = 16, .half = PTX_E5M2},
    [PTX_F16X2] = {.name = "f16x2", .bits = 32, .half = PTX_F16},
    [PTX_BF16X2] = {.name = "bf16x2", .bits = 32, .half = PTX_BF16},
};

typedef struct {
    const char *word;
    PtxModifiers kind; /* 0 for a hint, which cannot change a result */
    guint value;
} Modifier;

#define NOT_EQUAL (PTX_LESS | PTX_GREATER)

static const Modifier modifiers[] = {
    {"rn", PTX_MOD_ROUNDING, PTX_TO_NEAREST},
    {"rz", PTX_MOD_ROUNDING, PTX_TO_ZERO},
    {"rm", PTX_MOD_ROUNDING, PTX_DOWN},
    {"rp", PTX_MOD_ROUNDING, PTX_UP},
    {"rna", PTX_MOD_ROUNDING, PTX_TIES_AWAY},
    {"rni", PTX_MOD_TO_INTEGER, PTX_TO_NEAREST},
    {"rzi", PTX_MOD_TO_INTEGER, PTX_TO_ZERO},
    {"rmi", PTX_MOD_TO_INTEGER, PTX_DOWN},
    {"rpi", PTX_MOD_TO_INTEGER, PTX_UP},
    {"ftz", PTX_MOD_FTZ},
    {"sat", PTX_MOD_SAT},
    {"satfinite", PTX_MOD_SATFINITE},
    {"relu", PTX_MOD_RELU},
    {"NaN", PTX_MOD_NAN},
    {"cc", PTX_MOD_CARRY_OUT},

    {"eq", PTX_MOD_COMPARISON, PTX_EQUAL},
    {"ne", PTX_MOD_COMPARISON, NOT_EQUAL},
    {"lt", PTX_MOD_COMPARISON, PTX_LESS},
    {"le", PTX_MOD_COMPARISON, PTX_LESS | PTX_EQUAL},
    {"gt", PTX_MOD_COMPARISON, PTX_GREATER},
    {"ge", PTX_MOD_COMPARISON, PTX_GREATER | PTX_EQUAL},
    {"lo", PTX_MOD_COMPARISON, PTX_LESS},
    {"ls", PTX_MOD_COMPARISON, PTX_LESS | PTX_EQUAL},
    {"hi", PTX_MOD_COMPARISON, PTX_GREATER},
    {"hs", PTX_MOD_COMPARISON, PTX_GREATER | PTX_EQUAL},
    {"equ", PTX_MOD_COMPARISON, PTX_UNORDERED | PTX_EQUAL},
    {"neu", PTX_MOD_COMPARISON, PTX_UNORDERED | NOT_EQUAL},
    {"ltu", PTX_MOD_COMPARISON, PTX_UNORDERED | PTX_LESS},
    {"leu", PTX_MOD_COMPARISON, PTX_UNORDERED | PTX_LESS | PTX_EQUAL},
    {"gtu", PTX_MOD_COMPARISON, PTX_UNORDERED | PTX_GREATER},
    {"geu", PTX_MOD_COMPARISON, PTX_UNORDERED | PTX_GREATER | PTX_EQUAL},
    {"num", PTX_MOD_COMPARISON, NOT_EQUAL | PTX_EQUAL},
    {"nan", PTX_MOD_COMPARISON, PTX_UNORDERED},
    {"and", PTX_MOD_COMBINER, PTX_AND},
    {"or", PTX_MOD_COMBINER, PTX_OR},
    {"xor", PTX_MOD_COMBINER, PTX_XOR},

    /* Every block is a cluster of its own, so the two mean the same. */
    {"global", PTX_MOD_SPACE, PTX_GLOBAL},
    {"const", PTX_MOD_SPACE, PTX_CONSTANT},
    {"shared", PTX_MOD_SPACE, PTX_SHARED},
    {"shared::cta", PTX_MOD_SPACE, PTX_SHARED},
    {"shared::cluster", PTX_MOD_SPACE, PTX_SHARED},
    {"local", PTX_MOD_SPACE, PTX_LOCAL},
    {"param", PTX_MOD_SPACE, PTX_PARAMETER},
    {"param::entry", PTX_MOD_SPACE, PTX_PARAMETER},
    {"param::func", PTX_MOD_SPACE, PTX_PARAMETER},
    {"cta", PTX_MOD_SCOPE, PTX_SCOPE_BLOCK},
    {"cluster", PTX_MOD_SCOPE, PTX_SCOPE_BLOCK},
    {"gpu", PTX_MOD_SCOPE, PTX_SCOPE_DEVICE},
    {"gl", PTX_MOD_SCOPE, PTX_SCOPE_DEVICE},
    {"sys", PTX_MOD_SCOPE, PTX_SCOPE_SYSTEM},
    {"weak", PTX_MOD_ORDER, PTX_WEAK},
    {"volatile", PTX_MOD_ORDER, PTX_VOLATILE},
    {"cv", PTX_MOD_ORDER, PTX_VOLATILE},
    {"relaxed", PTX_MOD_ORDER, PTX_RELAXED},
    {"acquire", PTX_MOD_ORDER, PTX_ACQUIRE},
    {"release", PTX_MOD_ORDER, PTX_RELEASE},
    {"acq_rel", PTX_MOD_ORDER, PTX_ACQUIRE_RELEASE},
    {"sc", PTX_MOD_ORDER, PTX_ACQUIRE_RELEASE},

    /* The operands' braces say how long a vector is. */
    {"v2", PTX_MOD_VECTOR},
    {"v4", PTX_MOD_VECTOR},
    {"v8", PTX_MOD_VECTOR},
    {"x1", PTX_MOD_VECTOR},
    {"x2", PTX_MOD_VECTOR},
    {"x4", PTX_MOD_VECTOR},
    {"row", PTX_MOD_LAYOUT, FALSE},
    {"col", PTX_MOD_LAYOUT, TRUE},
    {"trans", PTX_MOD_TRANSPOSE},

    {"1d", PTX_MOD_GEOMETRY, PTX_1D},
    {"2d", PTX_MOD_GEOMETRY, PTX_2D},
    {"3d", PTX_MOD_GEOMETRY, PTX_3D},
    {"a1d", PTX_MOD_GEOMETRY, PTX_LAYERS_1D},
    {"a2d", PTX_MOD_GEOMETRY, PTX_LAYERS_2D},
    {"cube", PTX_MOD_GEOMETRY, PTX_CUBE},
    {"acube", PTX_MOD_GEOMETRY, PTX_LAYERS_CUBE},
    {"trap", PTX_MOD_EDGE, PTX_OUTSIDE_TRAPS},
    {"clamp", PTX_MOD_EDGE, PTX_OUTSIDE_CLAMPS},
    {"zero", PTX_MOD_EDGE, PTX_OUTSIDE_IS_ZERO},

    {"uni"},
    {"aligned"},
    {"noftz"},
    {"mmio"},
    {"nc"},
    {"ca"},
    {"cg"},
    {"cs"},
    {"lu"},
    {"wb"},
    {"wt"},
};

PtxType ptx_type_named(const char *word)
{
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (g_str_equal(word, ptx_types[type].name))
            return type;
    return PTX_NO_TYPE;
}

static gboolean add_type(PtxForm *form, PtxType type)
{
    if (form->type_count == PTX_MOST_TYPES)
        return FALSE;
    if (form->type_count == 0)
        form->type = ptx_types[type].half ? ptx_types[type].half : type;
    form->types[form->type_count++] = type;
    return TRUE;
}

static gboolean add_modifier(PtxForm *form, const Modifier *modifier)
{
    form->modifiers |= modifier->kind;
    switch (modifier->kind) {
    case PTX_MOD_ROUNDING:
    case PTX_MOD_TO_INTEGER:
        form->rounding = modifier->value;
        break;
    case PTX_MOD_COMPARISON:
        form->comparison = modifier->value;
        break;
    case PTX_MOD_COMBINER:
        form->combiner = modifier->value;
        break;
    case PTX_MOD_ORDER:
        form->order = modifier->value;
        break;
    case PTX_MOD_SCOPE:
        form->scope = modifier->value;
        break;
    case PTX_MOD_GEOMETRY:
        form->geometry = modifier->value;
        break;
    case PTX_MOD_EDGE:
        form->edge = modifier->value;
        break;
    case PTX_MOD_SPACE:
        if (form->space_count == G_N_ELEMENTS(form->spaces))
            return FALSE;
        form->spaces[form->space_count++] = modifier->value;
        break;
    case PTX_MOD_LAYOUT:
        if (form->layout_count == G_N_ELEMENTS(form->is_column_major))
            return FALSE;
        form->is_column_major[form->layout_count++] = modifier->value;
        break;
    default:
        break;
    }
    return TRUE;
}

/* "m16n8k16", or "m8n8". */
static gboolean add_shape(PtxForm *form, const char *word)
{
    form->modifiers |= PTX_MOD_SHAPE;
    return sscanf(word, "m%2hhun%2hhuk%3hhu", &form->m, &form->n, &form->k) >= 2;
}

gboolean ptx_form_add(PtxForm *form, const char *word)
{
    PtxType type = ptx_type_named(word);
    if (type)
        return add_type(form, type);
    for (const Modifier *each = modifiers; each < modifiers + G_N_ELEMENTS(modifiers); each++)
        if (g_str_equal(word, each->word))
            return add_modifier(form, each);
    gboolean is_cache_hint = g_str_has_prefix(word, "L1::") || g_str_has_prefix(word, "L2::");
    return is_cache_hint || add_shape(form, word);
}
