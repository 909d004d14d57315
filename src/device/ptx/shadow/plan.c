/* Sorts a function's instructions, once, by what they do to shadows and by their line. */
#include "device/ptx/shadow/shadow-private.h"

#include "device/ptx/instructions/instructions.h"

#include <math.h>

#define FOLLOWED (PTX_RANGE(PTX_F16, PTX_F64))

/* Adding 1.5 × 2²³ to a float leaves no room for a fraction, and libraries round with it. They may
 * add an exponent's bias in the same step. */
#define FLOAT_ROUNDER 0x1.8p23
#define DOUBLE_ROUNDER 0x1.8p52
#define MOST_BIAS 1024

static const struct {
    const char *name;
    ShadowAction action;
} float_actions[] = {
    {"add", SHADOW_ADD},          {"sub", SHADOW_SUBTRACT},       {"fma", SHADOW_MULTIPLY_ADD},
    {"mad", SHADOW_MULTIPLY_ADD}, {"mul", SHADOW_MULTIPLY},       {"div", SHADOW_DIVIDE},
    {"rcp", SHADOW_RECIPROCAL},   {"sqrt", SHADOW_ROOT},          {"rsqrt", SHADOW_RECIPROCAL_ROOT},
    {"sin", SHADOW_SINE},         {"cos", SHADOW_COSINE},         {"lg2", SHADOW_LOGARITHM},
    {"ex2", SHADOW_POWER_OF_TWO}, {"tanh", SHADOW_TANH},          {"neg", SHADOW_NEGATE},
    {"abs", SHADOW_ABSOLUTE},     {"copysign", SHADOW_COPY_SIGN}, {"min", SHADOW_MINIMUM},
    {"max", SHADOW_MAXIMUM},
};

static gboolean is_named(const PtxInstruction *instruction, const char *name)
{
    const char *spelling = instruction->opcode->spelling;
    gsize length = strlen(name);
    return spelling && strncmp(spelling, name, length) == 0 &&
           (spelling[length] == '\0' || spelling[length] == '.');
}

static PtxShadowGaps find_gaps(const PtxInstruction *instruction)
{
    PtxTraits traits = instruction->opcode->traits;
    const PtxForm *form = &instruction->form;
    if (traits & PTX_TRAIT_TENSOR_CORES)
        return ptx_type_is(form->type, PTX_FLOATS) ? PTX_GAP_TENSOR_CORES : 0;
    if (traits & PTX_TRAIT_FILTERS)
        return PTX_GAP_TEXTURES;
    if (is_named(instruction, "cp.async"))
        return PTX_GAP_COPIES;
    for (guint i = 0; i < instruction->operand_count; i++)
        if (ptx_type_is(instruction->operands[i].type, PTX_FLOATS & ~FOLLOWED))
            return PTX_GAP_PAIRS;
    return 0;
}

static ShadowAction choose_for_conversion(const PtxInstruction *instruction)
{
    gboolean is_to_float = ptx_type_is(instruction->operands[0].type, FOLLOWED);
    gboolean is_from_float = ptx_type_is(instruction->operands[1].type, FOLLOWED);
    if (is_from_float && (!is_to_float || (instruction->form.modifiers & PTX_MOD_TO_INTEGER)))
        return SHADOW_WHOLE_PART;
    return is_to_float ? SHADOW_CONVERT : SHADOW_CARRIES;
}

static ShadowAction choose_action(const PtxInstruction *instruction)
{
    static const char *const carriers[] = {"mov", "add", "sub", "and", "or", "xor", "lop3"};
    PtxRole role = instruction->opcode->role;
    if (role == PTX_LOADS || role == PTX_STORES || role == PTX_IS_ATOMIC)
        return SHADOW_ACCESSES;
    if (role == PTX_SHUFFLES)
        return SHADOW_SHUFFLES;
    if (instruction->result_count == 0)
        return SHADOW_NOTHING;
    if (is_named(instruction, "selp"))
        return SHADOW_SELECTS;
    if (is_named(instruction, "cvt"))
        return choose_for_conversion(instruction);
    if ((is_named(instruction, "setp") || is_named(instruction, "set")) &&
        ptx_type_is(instruction->operands[instruction->result_count].type, FOLLOWED))
        return SHADOW_COMPARES;
    for (gsize i = 0; i < G_N_ELEMENTS(float_actions); i++)
        if (ptx_type_is(instruction->form.type, FOLLOWED) &&
            is_named(instruction, float_actions[i].name))
            return float_actions[i].action;
    for (gsize i = 0; i < G_N_ELEMENTS(carriers); i++)
        if (is_named(instruction, carriers[i]))
            return SHADOW_CARRIES;
    return SHADOW_CLEARS;
}

static gboolean is_rounder(PtxType type, const void *constant)
{
    if (!constant || (type != PTX_F32 && type != PTX_F64))
        return FALSE;
    double beyond = type == PTX_F32 ? fabs((double)*(const float *)constant) - FLOAT_ROUNDER
                                    : fabs(*(const double *)constant) - DOUBLE_ROUNDER;
    return beyond >= 0 && beyond <= MOST_BIAS;
}

/* nvcc moves most constants into a register first. `held` has the last put into each. */
static void note_constants(const PtxInstruction *instruction, ShadowPlan *plan, const void **held)
{
    const void *sources[PTX_MOST_SOURCES] = {0};
    for (guint i = 0; i < PTX_MOST_SOURCES; i++) {
        if (instruction->result_count + i >= instruction->operand_count)
            break;
        const PtxOperand *source = &instruction->operands[instruction->result_count + i];
        sources[i] = source->constant || !source->lane_bytes
                         ? source->constant
                         : held[source->offset / PTX_REGISTER_BYTES];
        plan->constants |= (sources[i] != NULL) << i;
    }
    const void *added = plan->action == SHADOW_MULTIPLY_ADD ? sources[2]
                        : plan->action == SHADOW_ADD        ? sources[1]
                                                            : NULL;
    if (is_rounder(instruction->form.type, added) ||
        (plan->action == SHADOW_ADD && is_rounder(instruction->form.type, sources[0])))
        plan->action = SHADOW_CLEARS;
    gboolean is_copy = instruction->opcode->role == PTX_MOVES && instruction->operand_count == 2;
    for (guint i = 0; i < instruction->result_count; i++)
        if (instruction->operands[i].lane_bytes)
            held[instruction->operands[i].offset / PTX_REGISTER_BYTES] =
                is_copy ? sources[0] : NULL;
}

static gboolean is_library_file(const char *file)
{
    return !file || g_str_has_prefix(file, "/usr/include/") || strstr(file, "/bin/../") ||
           strstr(file, "stand-ins/");
}

ShadowLine *shadow_find_line(PtxShadow *shadow, const PtxSource *source)
{
    g_autofree char *place =
        g_strdup_printf("%u %s", source->line, source->file ? source->file : "");
    ShadowLine *line = g_hash_table_lookup(shadow->line_by_place, place);
    if (line)
        return line;
    line = g_new0(ShadowLine, 1);
    line->about.file = g_intern_string(source->file);
    line->about.number = source->line;
    line->about.facts.account = PTX_NO_ACCOUNT;
    g_ptr_array_add(shadow->lines, line);
    g_hash_table_insert(shadow->line_by_place, g_steal_pointer(&place), line);
    return line;
}

/* Code that was inlined from a library counts for the line that called it. */
static ShadowLine *find_own_line(PtxShadow *shadow, const PtxSource *source)
{
    while (source && (is_library_file(source->file) || source->line == 0))
        source = source->inlined_at;
    return source ? shadow_find_line(shadow, source) : NULL;
}

static void mark_ends_of_lines(const PtxFunction *function, ShadowPlan *plans)
{
    const ShadowLine *next = NULL;
    for (guint i = function->instruction_count; i-- > 0;) {
        PtxRole role = function->code[i].opcode->role;
        if (role == PTX_BRANCHES || role == PTX_STORES)
            next = NULL;
        if (plans[i].action < SHADOW_ADD || plans[i].action == SHADOW_WHOLE_PART)
            continue;
        plans[i].ends_line = plans[i].line != next;
        next = plans[i].line;
    }
}

const ShadowPlan *shadow_plan_function(PtxShadow *shadow, const PtxFunction *function)
{
    ShadowPlan *plans = g_hash_table_lookup(shadow->plans, function);
    if (plans)
        return plans;
    plans = g_new0(ShadowPlan, function->instruction_count);
    g_autofree const void **held =
        g_new0(const void *, function->register_bytes / PTX_REGISTER_BYTES + 1);
    for (guint i = 0; i < function->instruction_count; i++) {
        const PtxInstruction *instruction = &function->code[i];
        ShadowPlan *plan = &plans[i];
        plan->gaps = find_gaps(instruction);
        plan->action = plan->gaps ? SHADOW_CLEARS : choose_action(instruction);
        plan->source_count = (guint8)MIN(instruction->operand_count - instruction->result_count,
                                         plan->action == SHADOW_MULTIPLY_ADD ? 3 : 2);
        note_constants(instruction, plan, held);
        if (plan->action >= SHADOW_COMPARES || instruction->opcode->role == PTX_IS_ATOMIC ||
            instruction->opcode == &ptx_call)
            plan->line = find_own_line(shadow, instruction->source);
    }
    mark_ends_of_lines(function, plans);
    g_hash_table_insert(shadow->plans, (gpointer)function, plans);
    return plans;
}
