/* The vector forms give what the instructions' meanings do. */
#include "device/ptx/instructions/instructions.h"
#include "ptx/probe.h"
#include "ptx/ptx-tests.h"

static char register_letter(char operand, const PtxForm *form)
{
    PtxType type = operand == 'T'   ? form->types[0]
                   : operand == 'S' ? form->types[1]
                   : operand == 'W' ? PTX_U64
                   : operand == 'p' ? PTX_PRED
                                    : PTX_NO_TYPE;
    const char letters[PTX_TYPE_COUNT] = {[PTX_NO_TYPE] = 'c', [PTX_PRED] = 'p', [PTX_F16] = 'h',
                                          [PTX_F16X2] = 'x',   [PTX_F32] = 'f',  [PTX_F64] = 'd'};
    guint bits = ptx_types[type].bits;
    return letters[type] ? letters[type] : bits == 64 ? 'l' : bits == 32 ? 'r' : 's';
}

/* Guarded, so that some lanes must be left alone. */
static char *write_statement(const char *spelling, const char *hint)
{
    PtxForm form;
    const char *operands = ptx_opcode_find(spelling, &form)->operands;
    GString *statement = g_string_new(NULL);
    g_string_printf(statement, "setp.lt.u32 %%p9, %%thread, 3000; @%%p9 %s%s", spelling, hint);
    for (guint number = 0; *operands && *operands != '?'; operands++) {
        if (!g_ascii_isalpha(*operands))
            continue;
        g_string_append_printf(statement, "%s %%%c%u", number ? "," : "",
                               register_letter(*operands, &form), number);
        number++;
    }
    return g_string_free(statement, FALSE);
}

/* A hint changes nothing but the spelling, which then has no vector form. */
static void test_vector_forms(void)
{
    g_autoptr(GList) spellings = ptx_list_vector_forms();
    g_assert_nonnull(spellings);
    for (const GList *each = spellings; each; each = each->next) {
        g_autofree char *quick = write_statement(each->data, "");
        g_autofree char *plain = write_statement(each->data, ".aligned");
        g_autoptr(Probe) by_vector = probe_new(quick);
        g_autoptr(Probe) by_lane = probe_new(plain);
        probe_emulate(by_vector);
        probe_emulate(by_lane);
        if (probe_compare(by_vector, by_lane, quick) > 0)
            g_test_fail();
    }
}

void add_instruction_tests(void)
{
    g_test_add_func("/instructions/vector-forms", test_vector_forms);
}
