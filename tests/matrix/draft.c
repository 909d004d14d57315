/* Editing A and B: what cells take, and that every step undoes and redoes. */
#include "matrix/draft.h"
#include "base/seeded.h"
#include "base/table/table-file.h"
#include "matrix/fill.h"

static void ignore(gpointer watcher, Operand which, gboolean finished)
{
}

static char *snapshot(const Draft *draft)
{
    GString *text = g_string_new(NULL);
    char buffer[NUMBER_BUFFER_SIZE];
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        const Table *table = draft_get_table(draft, which);
        for (gsize i = 0; i < table_count(table); i++) {
            const char *shown =
                draft_get_text(draft, which, i / table->columns, i % table->columns, buffer);
            g_string_append_printf(text, "%s%s=%a", i % table->columns ? " " : "\n",
                                   shown == buffer ? "" : shown, table_at(table, i));
        }
        g_string_append_c(text, '|');
    }
    return g_string_free(text, FALSE);
}

static void change_at_random(Draft *draft, guint64 seed)
{
    Operand which = seeded_bits(seed, 0) % OPERAND_COUNT;
    const Table *table = draft_get_table(draft, which);
    gsize row = seeded_bits(seed, 1) % table->rows, column = seeded_bits(seed, 2) % table->columns;
    g_autoptr(Table) other =
        fill_new(seed % 3 ? FILL_RANDOM : FILL_HILBERT, 1 + seed % 4, 1 + seed % 3,
                 seed % 3 ? FLOAT_F32 : FLOAT_F64, (double)seed, NULL);
    switch (seeded_bits(seed, 3) % 4) {
    case 0:
        g_assert_true(draft_type(draft, which, row, column, seed % 2 ? "1/3" : "0x1p4", NULL));
        break;
    case 1:
        g_assert_true(draft_resize(draft, which, other->rows, other->columns, NULL));
        break;
    case 2:
        g_assert_true(draft_paste(draft, which, row, column, other, NULL));
        break;
    default:
        draft_replace(draft, which, other);
    }
}

static void test_every_step_undoes_and_redoes(void)
{
    g_autoptr(Draft) draft = draft_new(ignore, NULL);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(states, snapshot(draft));
    for (guint64 seed = 0; seed < 300; seed++) {
        change_at_random(draft, seed);
        g_ptr_array_add(states, snapshot(draft));
    }
    for (int step = 1 - (int)states->len + 1; step < (int)states->len; step++) {
        g_assert_true(step <= 0 ? draft_undo(draft, NULL) : draft_redo(draft, NULL));
        g_autofree char *state = snapshot(draft);
        g_assert_cmpstr(state, ==, states->pdata[ABS(step)]);
        g_assert_cmpint(draft_can_undo(draft), ==, step != 0);
    }
}

static void test_a_running_job_keeps_its_input(void)
{
    g_autoptr(Draft) draft = draft_new(ignore, NULL);
    g_autoptr(Table) held = table_ref(draft_get_table(draft, OPERAND_A));
    g_assert_true(draft_type(draft, OPERAND_A, 0, 0, "7", NULL));
    g_assert_cmpfloat(table_at(held, 0), ==, 0);
    g_assert_cmpfloat(table_at(draft_get_table(draft, OPERAND_A), 0), ==, 7);
}

static void test_what_cells_take(void)
{
    g_autoptr(Draft) draft = draft_new(ignore, NULL);
    g_assert_true(draft_type(draft, OPERAND_A, 0, 0, " 0,5 ", NULL));
    g_assert_true(draft_is_exact(draft, OPERAND_A, 0, 0, FLOAT_BF16));
    g_assert_false(draft_type(draft, OPERAND_A, 0, 0, "1,000", NULL));
    g_assert_false(draft_type(draft, OPERAND_A, 0, 0, "", NULL));
    g_assert_cmpfloat(table_at(draft_get_table(draft, OPERAND_A), 0), ==, 0.5);

    g_autoptr(Table) tenth = table_read_text("0.1", "", NULL, NULL);
    g_assert_true(draft_paste(draft, OPERAND_A, 0, 0, tenth, NULL));
    g_assert_false(draft_is_exact(draft, OPERAND_A, 0, 0, FLOAT_F64));
}

static void test_a_float_in_a_file_is_exact(void)
{
    g_autoptr(Draft) draft = draft_new(ignore, NULL);
    g_autoptr(Table) loaded = table_read_text("0x1p-130 0.1", "", NULL, NULL);
    draft_replace(draft, OPERAND_A, loaded);
    g_assert_true(draft_is_exact(draft, OPERAND_A, 0, 0, FLOAT_F32));
    g_assert_false(draft_is_exact(draft, OPERAND_A, 0, 0, FLOAT_F16));
    g_assert_false(draft_is_exact(draft, OPERAND_A, 0, 1, FLOAT_F64));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/draft/every-step-undoes-and-redoes", test_every_step_undoes_and_redoes);
    g_test_add_func("/draft/a-running-job-keeps-its-input", test_a_running_job_keeps_its_input);
    g_test_add_func("/draft/what-cells-take", test_what_cells_take);
    g_test_add_func("/draft/a-float-in-a-file-is-exact", test_a_float_in_a_file_is_exact);
    return g_test_run();
}
