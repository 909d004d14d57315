/* Decides whether two outputs are tables or logs, and lines tables up. */
#include "precision/compare/outputs.h"

#include "base/errors.h"
#include "base/number.h"
#include "base/table/table-file.h"
#include "precision/compare/log-pairing.h"

#include <glib/gi18n.h>
#include <math.h>

/* A longer text that reads as a table is taken for one without a second look. */
#define MAX_SECOND_LOOK_BYTES ((gsize)20 * 1000 * 1000)
/* Of the progress bar, for each output. */
#define READING_SHARE 0.4

/* One output, read both ways if it can be. */
typedef struct {
    Table *table;
    GError *failure; /* why there is no table */
    GPtrArray *notes;
    char *text;
    Log *log;
} Output;

static void output_clear(Output *output)
{
    g_clear_pointer(&output->table, table_unref);
    g_clear_error(&output->failure);
    g_clear_pointer(&output->notes, g_ptr_array_unref);
    g_free(output->text);
    log_free(output->log);
}

static gboolean output_read(Output *output, GBytes *content, const char *name, Progress *progress,
                            GError **error)
{
    output->notes = g_ptr_array_new_with_free_func(g_free);
    output->table = table_read_bytes(content, name, output->notes, progress, &output->failure);
    if (output->table ? output->table->from_decimal
                      : g_error_matches(output->failure, LOCKSTEP_ERROR, LOCKSTEP_ERROR_INPUT))
        output->text = text_from_bytes(content, name, NULL);
    /* A file that says what format it is in is no log. */
    gboolean may_be_log = output->text && !g_str_has_prefix(output->text, "%%") &&
                          (!output->table || g_bytes_get_size(content) <= MAX_SECOND_LOOK_BYTES);
    if (may_be_log)
        output->log = log_read(output->text, name, progress, NULL);
    if (!output->table && !output->log)
        g_propagate_error(error, g_steal_pointer(&output->failure));
    return (output->table || output->log) && progress_check(progress, error);
}

static gsize count_fractions(const Table *table)
{
    gsize count = 0;
    for (gsize i = 0; i < table_count(table); i++)
        count += table_at(table, i) != floor(table_at(table, i));
    return count;
}

/* Whether the table has every result in the text, and no log's labels. */
static gboolean is_whole_table(const Output *output, gboolean *skips_results)
{
    gsize fractions = 0, labelled = 0;
    for (guint i = 0; output->log && i < output->log->entries->len; i++) {
        const LogEntry *entry = log_entry(output->log, i);
        fractions += entry->value != floor(entry->value);
        labelled += *entry->label != '\0';
    }
    gboolean has_more =
        output->table && output->log && output->log->entries->len > table_count(output->table);
    *skips_results =
        has_more && (output->log->assignments > 0 || fractions > count_fractions(output->table));
    return output->table &&
           !(output->log && output->log->assignments > 0 && labelled >= table_count(output->table));
}

static Table *table_of(const Output *output, GError **error)
{
    if (output->table)
        return table_ref(output->table);
    Table *table = table_new(output->log->entries->len, 1, FLOAT_F64, error);
    for (guint i = 0; table && i < output->log->entries->len; i++)
        table_put(table, i, log_entry(output->log, i)->value);
    return table;
}

static gboolean pair_tables(Pairing *pairing, Output *outputs, GError **error)
{
    g_autoptr(Table) first = table_of(&outputs[0], error);
    g_autoptr(Table) second = first ? table_of(&outputs[1], error) : NULL;
    if (!second)
        return FALSE;
    Table *tables[] = {first, second};
    gsize counts[] = {table_count(first), table_count(second)};
    pairing->kind_count = 1;
    for (int side = 0; side < 2; side++) {
        pairing->printings[side] = g_new0(Printing, 1);
        if (outputs[side].text)
            printing_add_text(pairing->printings[side], outputs[side].text,
                              count_fractions(tables[side]) > 0);
        printing_settle(pairing->printings[side]);
        for (guint i = 0; outputs[side].table && i < outputs[side].notes->len; i++)
            pairing_add_note(pairing, "%s", (char *)outputs[side].notes->pdata[i]);
    }
    if (first->rows == second->rows && first->columns == second->columns) {
        pairing->tables[0] = g_steal_pointer(&first);
        pairing->tables[1] = g_steal_pointer(&second);
        return TRUE;
    }

    g_autofree char *shapes =
        g_strdup_printf(_("The first is %zu×%zu and the second %zu×%zu"), first->rows,
                        first->columns, second->rows, second->columns);
    gboolean first_is_list = first->rows == 1 || first->columns == 1,
             second_is_list = second->rows == 1 || second->columns == 1;
    gboolean in_order = counts[0] == counts[1] || first_is_list || second_is_list;
    const Table *shape = first_is_list ? second : first;
    gsize rows = in_order ? shape->rows : MIN(first->rows, second->rows);
    gsize columns = in_order ? shape->columns : MIN(first->columns, second->columns);

    if (counts[0] == counts[1])
        pairing_add_note(pairing, _("%s, so they are compared in reading order."), shapes);
    else
        pairing->mismatch = g_steal_pointer(&shapes);
    if (pairing->mismatch && in_order) {
        rows = MIN(counts[0], counts[1]);
        columns = 1;
    }
    if (!pairing_new_tables(pairing, rows, columns, error))
        return FALSE;
    for (int side = 0; side < 2; side++)
        for (gsize i = 0; i < rows * columns; i++)
            table_put(pairing->tables[side], i,
                      in_order ? table_at(tables[side], i)
                               : table_get(tables[side], i / columns, i % columns));
    return TRUE;
}

static gboolean pair_outputs(Pairing *pairing, Output *outputs, const CompareRequest *request,
                             GError **error)
{
    gboolean skips[2];
    gboolean are_tables =
        is_whole_table(&outputs[0], &skips[0]) & is_whole_table(&outputs[1], &skips[1]);
    /* A table's reader takes "sum = 1.5" above a matrix for a title. Two logs compare it too. */
    if (outputs[0].log && outputs[1].log && (!are_tables || (skips[0] && skips[1])))
        return pair_logs(pairing, outputs[0].log, outputs[1].log, request->names, error);
    return pair_tables(pairing, outputs, error);
}

/* Beside a table, a text with the odd word in it is a table with a mistake, and no log. */
static gboolean check_for_mistake(Output *output, const Output *other, GError **error)
{
    gboolean skips;
    if (output->table || !is_whole_table(other, &skips) || skips || output->log->assignments > 0)
        return TRUE;
    guint labelled_lines = 0, lines = 0;
    for (guint i = 0; i < output->log->entries->len; i++) {
        lines += log_entry(output->log, i)->place == 0;
        labelled_lines +=
            log_entry(output->log, i)->place == 0 && *log_entry(output->log, i)->label;
    }
    if (output->log->is_plain_list || output->log->entries->len == table_count(other->table) ||
        labelled_lines * 2 > lines)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&output->failure));
    return FALSE;
}

static gboolean read_both(Pairing *pairing, const CompareRequest *request, Progress *progress,
                          GError **error)
{
    Output outputs[2] = {0};
    gboolean paired = TRUE;
    for (int side = 0; side < 2 && paired; side++) {
        progress_phase(progress, _("Reading"), READING_SHARE * side, READING_SHARE * (side + 1));
        paired = output_read(&outputs[side], request->content[side], request->names[side], progress,
                             error);
    }
    paired = paired && check_for_mistake(&outputs[0], &outputs[1], error) &&
             check_for_mistake(&outputs[1], &outputs[0], error) &&
             pair_outputs(pairing, outputs, request, error);
    output_clear(&outputs[0]);
    output_clear(&outputs[1]);
    return paired;
}

Comparison *compare_run(const CompareRequest *request, Progress *progress, GError **error)
{
    g_auto(Pairing) pairing = {0};
    if (!read_both(&pairing, request, progress, error))
        return NULL;
    progress_phase(progress, _("Comparing"), 2 * READING_SHARE, 1);
    return compare_pairing(&pairing, &request->options, progress, error);
}

Comparison *compare_inputs_run(const CompareInputs *inputs, const char *const names[2],
                               const CompareOptions *options, Progress *progress, GError **error)
{
    g_autoptr(GBytes) first = number_input_read(&inputs->first, progress, error);
    g_autoptr(GBytes) second = first ? number_input_read(&inputs->second, progress, error) : NULL;
    CompareRequest request = {
        .content = {first, second}, .names = {names[0], names[1]}, .options = *options};
    return second ? compare_run(&request, progress, error) : NULL;
}

gboolean compare_parse_tolerance(const char *text, double *tolerance, GError **error)
{
    Span span = span_trim(span_of(text));
    gboolean is_percent = span.length && span.start[span.length - 1] == '%';
    g_autofree char *quoted = span_quote(span);
    span.length -= is_percent;
    if (!number_parse(span, TRUE, tolerance) || !(*tolerance >= 0) || isinf(*tolerance))
        return fail(
            error, LOCKSTEP_ERROR_INPUT,
            _("The tolerance %s is not a part of the data’s scale, such as 1e-4 or 0.01%%."),
            quoted);
    *tolerance /= is_percent ? 100 : 1;
    return TRUE;
}
