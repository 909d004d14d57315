/* Every exact instruction gives a card's bits. instructions.txt has the statements, each line with
 * a digest of what an H200 made of them, so that this needs no card. With one, it also shows each
 * case that differs, and prints the line as it should be. */
#include "device/ptx/instructions/instructions.h"
#include "ptx/card.h"
#include "ptx/ptx-tests.h"

#include <string.h>

#define DIGEST_LENGTH 8

/* "<a|b>" stands for each of its choices in turn. */
static void expand(const char *pattern, GPtrArray *statements)
{
    const char *open = strchr(pattern, '<'), *close = open ? strchr(open, '>') : NULL;
    if (!close) {
        g_ptr_array_add(statements, g_strdup(pattern));
        return;
    }
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) choices = g_strsplit(inside, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autofree char *chosen =
            g_strdup_printf("%.*s%s%s", (int)(open - pattern), pattern, *choice, close + 1);
        expand(chosen, statements);
    }
}

static char *digest_of(const char *pattern, gboolean on_card)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    expand(pattern, statements);
    for (guint i = 0; i < statements->len; i++) {
        g_autoptr(Probe) emulated = probe_new(statements->pdata[i]);
        g_autoptr(Probe) real = on_card ? probe_new(statements->pdata[i]) : NULL;
        probe_emulate(emulated);
        if (real && !card_run_probe(real))
            g_test_fail_printf("the card refuses %s", (char *)statements->pdata[i]);
        else if (real && probe_compare(emulated, real, statements->pdata[i]) > 0)
            g_test_fail();
        for (guint j = 0; j < PROBE_CASES; j++)
            g_checksum_update(digest, (const guchar *)&(real ? real : emulated)->cases[j].result,
                              sizeof(guint64));
    }
    return g_strndup(g_checksum_get_string(digest), DIGEST_LENGTH);
}

static void test_against_a_card(gconstpointer on_card)
{
    if (on_card && !card_is_here()) {
        g_test_skip("needs a GPU");
        return;
    }
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(
        g_test_get_filename(G_TEST_DIST, "tests/ptx/instructions.txt", NULL), &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_ascii_isxdigit(**line))
            continue;
        const char *pattern = *line + DIGEST_LENGTH + 1;
        g_autofree char *digest = digest_of(pattern, on_card != NULL);
        if (strncmp(digest, *line, DIGEST_LENGTH) == 0)
            continue;
        g_test_message("%s gives: %s %s", on_card ? "The card" : "The emulator", digest, pattern);
        g_test_fail();
    }
}

static char register_letter(char operand, const PtxForm *form)
{
    PtxType type = operand == 'T'   ? form->types[0]
                   : operand == 'S' ? form->types[1]
                   : operand == 'W' ? PTX_U64
                   : operand == 'p' ? PTX_PRED
                                    : PTX_NO_TYPE;
    const char letters[PTX_TYPE_COUNT] = {
        [PTX_NO_TYPE] = 'c', [PTX_PRED] = 'p', [PTX_F16] = 'h', [PTX_F32] = 'f', [PTX_F64] = 'd'};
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
    g_test_add_data_func("/instructions/as-recorded", NULL, test_against_a_card);
    g_test_add_data_func("/instructions/as-on-this-card", "card", test_against_a_card);
    g_test_add_func("/instructions/vector-forms", test_vector_forms);
}
