/* Each undo step holds what the draft does not have at the moment, so undoing and redoing are
 * the same swap. */
#include "matrix/draft.h"

#include "base/errors.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>

/* Pasted text is remembered cell by cell up to this many cells. */
#define MOST_REMEMBERED 1024

/* What the sheet is not at present. Applying a step swaps the two, which also undoes it. */
typedef struct {
    Operand which;
    Sheet other;
    gboolean is_patch; /* `other.table` is only the part from (row, column) on */
    gsize row, column;
    gboolean joined; /* to the step before */
} Step;

struct Draft {
    Sheet sheets[OPERAND_COUNT];
    GPtrArray *steps;
    guint applied;
    DraftWatch watch;
    gpointer watcher;
};

/* The typed cells that lie within the table, and outside a patch if there is one. */
static GHashTable *typed_copy(const Sheet *sheet, const Table *within, const Step *patch)
{
    GHashTable *copy = sheet_of(NULL).typed;
    GHashTableIter each;
    gpointer key, text;
    for (g_hash_table_iter_init(&each, sheet->typed); g_hash_table_iter_next(&each, &key, &text);) {
        gsize row = GPOINTER_TO_SIZE(key) >> 32, column = GPOINTER_TO_SIZE(key) & G_MAXUINT32;
        gboolean covered = patch && row - patch->row < patch->other.table->rows &&
                           column - patch->column < patch->other.table->columns;
        if (row < within->rows && column < within->columns && !covered)
            g_hash_table_insert(copy, key, g_strdup(text));
    }
    return copy;
}

static void step_free(gpointer step)
{
    sheet_clear(&((Step *)step)->other);
    g_free(step);
}

Draft *draft_new(DraftWatch watch, gpointer watcher)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){
        .steps = g_ptr_array_new_with_free_func(step_free),
        .watch = watch,
        .watcher = watcher,
    };
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        draft->sheets[which] = sheet_of(table_new(1, 1, FLOAT_F64, NULL));
    return draft;
}

void draft_free(Draft *draft)
{
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        sheet_clear(&draft->sheets[which]);
    g_ptr_array_unref(draft->steps);
    g_free(draft);
}

const Sheet *draft_get_sheet(const Draft *draft, Operand which)
{
    return &draft->sheets[which];
}

Table *draft_get_table(const Draft *draft, Operand which)
{
    return draft->sheets[which].table;
}

const char *draft_get_text(const Draft *draft, Operand which, gsize row, gsize column,
                           char buffer[NUMBER_BUFFER_SIZE])
{
    return sheet_get_text(&draft->sheets[which], row, column, buffer);
}

gboolean draft_is_exact(const Draft *draft, Operand which, gsize row, gsize column,
                        FloatFormat type)
{
    const Sheet *sheet = &draft->sheets[which];
    double value = table_get(sheet->table, row, column);
    if (!float_same(float_round(type, value), value))
        return FALSE;
    /* How a file spelt it is lost, but no decimal falls on a float to 53 bits by chance. */
    if (!g_hash_table_contains(sheet->typed, sheet_place(row, column)) &&
        (!sheet->table->from_decimal || float_same(float_round(FLOAT_F32, value), value) ||
         (value == rint(value) && fabs(value) < 1e15)))
        return TRUE;
    char buffer[NUMBER_BUFFER_SIZE];
    return number_is_exact(span_of(draft_get_text(draft, which, row, column, buffer)), type);
}

static gboolean swap_patch(Sheet *sheet, Step *step, GError **error)
{
    Table *table = sheet->table, *patch = step->other.table;
    if (table_is_shared(table) || table->format != FLOAT_F64) {
        table = table_copy(table, table->rows, table->columns, FLOAT_F64, error);
        if (!table)
            return FALSE;
        table_unref(sheet->table);
        sheet->table = table;
    }
    for (gsize row = 0; row < patch->rows; row++) {
        for (gsize column = 0; column < patch->columns; column++) {
            double old = table_get(table, step->row + row, step->column + column);
            table_set(table, step->row + row, step->column + column, table_get(patch, row, column));
            table_set(patch, row, column, old);
        }
    }
    return TRUE;
}

static gboolean apply(Draft *draft, Step *step, GError **error)
{
    Sheet *sheet = &draft->sheets[step->which];
    draft->watch(draft->watcher, step->which, FALSE);
    gboolean applied = !step->is_patch || swap_patch(sheet, step, error);
    if (applied) {
        Sheet was = *sheet;
        *sheet = (Sheet){
            .table = step->is_patch ? was.table : step->other.table,
            .typed = step->other.typed,
        };
        step->other =
            (Sheet){.table = step->is_patch ? step->other.table : was.table, .typed = was.typed};
    }
    return applied;
}

static void trim_history(Draft *draft)
{
    gsize bytes = 0;
    for (guint kept = draft->steps->len; kept > 0; kept--) {
        const Step *step = draft->steps->pdata[kept - 1];
        bytes += table_bytes(step->other.table) + (gsize)64 * g_hash_table_size(step->other.typed);
        if (bytes > DRAFT_UNDO_BYTES && kept < draft->steps->len) {
            g_ptr_array_remove_range(draft->steps, 0, kept);
            break;
        }
    }
    draft->applied = draft->steps->len;
}

/* Takes what `step` holds. */
static gboolean take_step(Draft *draft, Step step, GError **error)
{
    gboolean applied = apply(draft, &step, error);
    if (applied) {
        g_ptr_array_set_size(draft->steps, (int)draft->applied);
        g_ptr_array_add(draft->steps, g_memdup2(&step, sizeof step));
        trim_history(draft);
    } else {
        sheet_clear(&step.other);
    }
    draft->watch(draft->watcher, step.which, TRUE);
    return applied;
}

void draft_replace(Draft *draft, Operand which, Table *table)
{
    take_step(draft, (Step){.which = which, .other = sheet_of(table_ref(table))}, NULL);
}

void draft_replace_sheet(Draft *draft, Operand which, const Sheet *sheet)
{
    take_step(draft, (Step){.which = which, .other = sheet_ref(sheet)}, NULL);
}

gboolean draft_resize(Draft *draft, Operand which, gsize rows, gsize columns, GError **error)
{
    const Sheet *sheet = &draft->sheets[which];
    Table *resized = table_copy(sheet->table, rows, columns, sheet->table->format, error);
    return resized &&
           take_step(draft,
                     (Step){
                         .which = which,
                         .other = {.table = resized, .typed = typed_copy(sheet, resized, NULL)},
                     },
                     error);
}

static gboolean patch_step(Step *step, const Draft *draft, const Table *patch, GError **error)
{
    const Sheet *sheet = &draft->sheets[step->which];
    step->is_patch = TRUE;
    step->other.table = table_copy(patch, patch->rows, patch->columns, FLOAT_F64, error);
    if (step->other.table)
        step->other.typed = typed_copy(sheet, sheet->table, step);
    return step->other.table != NULL;
}

/* Where the locale's mark is a point, "1,000" may well mean a thousand; "0,5" cannot. */
static gboolean may_have_decimal_comma(const char *text)
{
    return g_str_equal(localeconv()->decimal_point, ",") ||
           !g_regex_match_simple("^[-+]?[1-9]\\d{0,2},\\d{3}$", text, 0, 0);
}

gboolean draft_type(Draft *draft, Operand which, gsize row, gsize column, const char *text,
                    GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    g_autofree char *quoted = span_quote(span_of(trimmed));
    double value;
    if (!number_parse(span_of(trimmed), TRUE, &value))
        return fail(
            error, LOCKSTEP_ERROR_INPUT,
            _("Row %zu, column %zu: %s is not a number. Try 2.5, 1e-3, 1/3, 0x1.8p3 or inf."),
            row + 1, column + 1, quoted);
    if (!may_have_decimal_comma(trimmed))
        return fail(
            error, LOCKSTEP_ERROR_INPUT,
            _("Row %zu, column %zu: the comma in %s is ambiguous. Use a point, or no comma."),
            row + 1, column + 1, quoted);

    Step step = {.which = which, .row = row, .column = column};
    if (!patch_step(&step, draft,
                    &(Table){.rows = 1, .columns = 1, .format = FLOAT_F64, .values = &value},
                    error))
        return FALSE;
    g_hash_table_insert(step.other.typed, sheet_place(row, column), g_steal_pointer(&trimmed));
    return take_step(draft, step, error);
}

gboolean draft_paste(Draft *draft, Operand which, gsize row, gsize column, const Table *patch,
                     GError **error)
{
    const Table *table = draft->sheets[which].table;
    gsize rows = MAX(table->rows, row + patch->rows),
          columns = MAX(table->columns, column + patch->columns);
    gboolean grows = rows > table->rows || columns > table->columns;
    gboolean remember =
        patch->from_decimal && !table->from_decimal && table_count(patch) <= MOST_REMEMBERED;
    if (grows && !draft_resize(draft, which, rows, columns, error))
        return FALSE;

    Step step = {.which = which, .row = row, .column = column, .joined = grows};
    gboolean pasted = patch_step(&step, draft, patch, error);
    for (gsize i = 0; pasted && remember && i < table_count(patch); i++)
        g_hash_table_insert(step.other.typed,
                            sheet_place(row + i / patch->columns, column + i % patch->columns),
                            g_strdup(NUMBER_TEXT(patch->format, table_at(patch, i))));
    pasted = pasted && take_step(draft, step, error);
    if (!pasted && grows)
        draft_undo(draft, NULL);
    return pasted;
}

void draft_join_steps(Draft *draft)
{
    ((Step *)draft->steps->pdata[draft->applied - 1])->joined = TRUE;
}

void draft_forget_history(Draft *draft)
{
    g_ptr_array_set_size(draft->steps, 0);
    draft->applied = 0;
}

gboolean draft_can_undo(const Draft *draft)
{
    return draft->applied > 0;
}

gboolean draft_can_redo(const Draft *draft)
{
    return draft->applied < draft->steps->len;
}

static gboolean travel(Draft *draft, gboolean forwards, GError **error)
{
    do {
        Step *step = draft->steps->pdata[forwards ? draft->applied : draft->applied - 1];
        gboolean applied = apply(draft, step, error);
        if (applied)
            draft->applied += forwards ? 1 : -1;
        draft->watch(draft->watcher, step->which, TRUE);
        if (!applied)
            return FALSE;
    } while (draft_can_undo(draft) && draft_can_redo(draft) &&
             ((Step *)draft->steps->pdata[draft->applied])->joined);
    return TRUE;
}

gboolean draft_undo(Draft *draft, GError **error)
{
    return !draft_can_undo(draft) || travel(draft, FALSE, error);
}

gboolean draft_redo(Draft *draft, GError **error)
{
    return !draft_can_redo(draft) || travel(draft, TRUE, error);
}
