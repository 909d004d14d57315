#include "base/errors.h"
#include "base/table/table-file.h"
#include "precision/compare/evidence.h"
#include "precision/compare/log-reader.h"

#include <glib/gi18n.h>
#include <math.h>

/* A longer text that reads as a table is taken for one without a second look. */
#define MAX_SECOND_LOOK_BYTES ((gsize)20 * 1000 * 1000)
#define UNPAIRED G_MAXUINT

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

void pairing_clear(Pairing *pairing)
{
    for (int side = 0; side < 2; side++) {
        g_clear_pointer(&pairing->tables[side], table_unref);
        g_free(pairing->printings[side]);
    }
    g_clear_pointer(&pairing->strings, g_string_chunk_free);
    g_free(pairing->kinds);
    g_free(pairing->labels);
    g_free(pairing->mismatch);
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

static gboolean new_tables(Pairing *pairing, gsize rows, gsize columns, GError **error)
{
    for (int side = 0; side < 2; side++) {
        if (!(pairing->tables[side] = table_new(rows, columns, FLOAT_F64, error)))
            return FALSE;
        pairing->tables[side]->from_decimal = TRUE;
    }
    return TRUE;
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

static gboolean pair_tables(Pairing *pairing, Output *outputs, GPtrArray *notes, GError **error)
{
    g_autoptr(Table) first = table_of(&outputs[0], error);
    g_autoptr(Table) second = first ? table_of(&outputs[1], error) : NULL;
    if (!second)
        return FALSE;
    Table *tables[] = {first, second};
    pairing->kind_count = 1;
    for (int side = 0; side < 2; side++) {
        pairing->counts[side] = table_count(tables[side]);
        pairing->printings[side] = g_new0(Printing, 1);
        if (outputs[side].text)
            printing_add_text(pairing->printings[side], outputs[side].text,
                              count_fractions(tables[side]) > 0);
        printing_settle(pairing->printings[side]);
        for (guint i = 0; outputs[side].table && i < outputs[side].notes->len; i++)
            g_ptr_array_add(notes, g_strdup(outputs[side].notes->pdata[i]));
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
    gboolean in_order = pairing->counts[0] == pairing->counts[1] || first_is_list || second_is_list;
    const Table *shape = first_is_list ? second : first;
    gsize rows = in_order ? shape->rows : MIN(first->rows, second->rows);
    gsize columns = in_order ? shape->columns : MIN(first->columns, second->columns);

    if (pairing->counts[0] == pairing->counts[1])
        g_ptr_array_add(notes,
                        g_strdup_printf(_("%s, so they are compared in reading order."), shapes));
    else
        pairing->mismatch = g_steal_pointer(&shapes);
    if (pairing->mismatch && in_order) {
        rows = MIN(pairing->counts[0], pairing->counts[1]);
        columns = 1;
    }
    if (!new_tables(pairing, rows, columns, error))
        return FALSE;
    for (int side = 0; side < 2; side++)
        for (gsize i = 0; i < rows * columns; i++)
            table_put(pairing->tables[side], i,
                      in_order ? table_at(tables[side], i)
                               : table_get(tables[side], i / columns, i % columns));
    return TRUE;
}

/* For each entry of the first log, the entry of the second with its label, in order of arrival. */
static guint match_labels(const Log *first, const Log *second, guint *partners)
{
    g_autoptr(GHashTable) next = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *following = g_new(guint, second->entries->len);
    for (guint i = second->entries->len; i-- > 0;) {
        const char *label = log_entry(second, i)->label;
        following[i] = GPOINTER_TO_UINT(g_hash_table_lookup(next, label)) - 1;
        g_hash_table_insert(next, (gpointer)label, GUINT_TO_POINTER(i + 1));
    }
    guint matched = 0;
    for (guint i = 0; i < first->entries->len; i++) {
        const char *label = log_entry(first, i)->label;
        partners[i] = GPOINTER_TO_UINT(g_hash_table_lookup(next, label)) - 1;
        if (partners[i] != UNPAIRED) {
            g_hash_table_insert(next, (gpointer)label,
                                GUINT_TO_POINTER(following[partners[i]] + 1));
            matched++;
        }
    }
    return matched;
}

/* The odd number that only one log mentions, such as a card's memory, is no result. Any other
 * that has no partner is a result that the other log lacks. */
static void report_unpaired(Pairing *pairing, const Log *log, const char *name,
                            const guint8 *is_paired, GPtrArray *notes)
{
    g_autofree gboolean *kind_is_paired = g_new0(gboolean, log->kinds->len);
    for (guint i = 0; i < log->entries->len; i++)
        kind_is_paired[log_entry(log, i)->kind] |= is_paired[i];
    const LogEntry *first[2] = {NULL};
    guint counts[2] = {0};
    for (guint i = 0; i < log->entries->len; i++) {
        const LogEntry *entry = log_entry(log, i);
        gboolean is_result = kind_is_paired[entry->kind] ||
                             log_kind(log, entry->kind)->printing.count > 2 || entry->is_assigned;
        if (!is_paired[i] && counts[is_result]++ == 0)
            first[is_result] = entry;
    }
    if (first[0])
        g_ptr_array_add(
            notes,
            g_strdup_printf(
                ngettext(
                    "%s: left out %u number whose label only this side has, on line %u.",
                    "%s: left out %u numbers whose labels only this side has, from line %u on.",
                    counts[0]),
                name, counts[0], first[0]->line));
    if (first[1] && !pairing->mismatch)
        pairing->mismatch = g_strdup_printf(
            ngettext("%s has %u number that the other lacks, on line %u",
                     "%s has %u numbers that the other lacks, from line %u on", counts[1]),
            name, counts[1], first[1]->line);
    if (log->timings)
        g_ptr_array_add(
            notes, g_strdup_printf(ngettext("%s: left out %zu time or speed.",
                                            "%s: left out %zu times and speeds.", log->timings),
                                   name, log->timings));
}

/* Reads the "[2][3]" or "(2, 3)" that ends a label. */
static gboolean read_indices(const char *label, guint64 indices[2])
{
    const char *at = label + strlen(label);
    for (int i = 1; i >= 0; i--) {
        const char *end = at;
        while (at > label && strchr("[](), ", at[-1]))
            at--;
        if (at == end || at == label || !g_ascii_isdigit(at[-1]))
            return FALSE;
        while (at > label && g_ascii_isdigit(at[-1]))
            at--;
        indices[i] = g_ascii_strtoull(at, NULL, 10);
    }
    return TRUE;
}

/* The width of the matrix that these entries print, by their indices or their lines; else 1. */
static guint find_columns(const Log *log, const GArray *order)
{
    const LogEntry *last = log_entry(log, g_array_index(order, guint, order->len - 1));
    guint64 indices[2];
    gboolean indexed = read_indices(last->label, indices) && indices[1] < order->len;
    guint columns = indexed ? indices[1] + 1 : last->place + 1;
    for (guint i = 0; i < order->len; i++) {
        const LogEntry *entry = log_entry(log, g_array_index(order, guint, i));
        if (indexed ? !read_indices(entry->label, indices) || indices[1] != i % columns
                    : entry->place != i % columns)
            return 1;
    }
    return columns;
}

static gboolean fill_from_logs(Pairing *pairing, const Log *first, const Log *second,
                               const GArray *order, const guint *partners, GError **error)
{
    guint columns = find_columns(first, order);
    if (!new_tables(pairing, order->len / columns, columns, error))
        return FALSE;
    pairing->kind_count = first->kinds->len;
    pairing->kinds = g_new(guint, order->len);
    pairing->labels = g_new(const char *, order->len);
    pairing->strings = g_string_chunk_new(65536);
    for (int side = 0; side < 2; side++)
        pairing->printings[side] = g_new0(Printing, pairing->kind_count);
    for (guint i = 0; i < order->len; i++) {
        guint at = g_array_index(order, guint, i);
        const LogEntry *entries[] = {log_entry(first, at), log_entry(second, partners[at])};
        pairing->kinds[i] = entries[0]->kind;
        for (int side = 0; side < 2; side++) {
            table_put(pairing->tables[side], i, entries[side]->value);
            pairing->printings[side][entries[0]->kind] =
                log_kind(side ? second : first, entries[side]->kind)->printing;
        }
        g_autofree char *label =
            *entries[0]->label
                ? g_strdup_printf(_("%s, line %u"), entries[0]->label, entries[0]->line)
                : g_strdup_printf(_("line %u, number %u"), entries[0]->line, entries[0]->place + 1);
        pairing->labels[i] = g_string_chunk_insert(pairing->strings, label);
    }
    return TRUE;
}

static gboolean pair_logs(Pairing *pairing, const Log *first, const Log *second,
                          const char *const *names, GPtrArray *notes, GError **error)
{
    guint counts[] = {first->entries->len, second->entries->len}, least = MIN(counts[0], counts[1]);
    g_autofree guint *partners = g_new(guint, counts[0]);
    guint matched = match_labels(first, second, partners);
    gboolean by_label = matched == least || (counts[0] != counts[1] && matched > least / 2);
    if (!by_label)
        g_ptr_array_add(
            notes,
            g_strdup(_("The labels differ, so the numbers are paired in the order printed.")));

    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint8 *in_first = g_new0(guint8, counts[0]), *in_second = g_new0(guint8, counts[1]);
    gboolean reordered = FALSE;
    for (guint i = 0, previous = 0; i < counts[0]; i++) {
        if (!by_label)
            partners[i] = i < least ? i : UNPAIRED;
        if (partners[i] == UNPAIRED)
            continue;
        reordered |= partners[i] < previous;
        previous = partners[i];
        in_first[i] = in_second[partners[i]] = TRUE;
        g_array_append_val(order, i);
    }
    if (reordered)
        g_ptr_array_add(
            notes,
            g_strdup(_("The lines come in different orders, and are paired by their labels.")));
    report_unpaired(pairing, first, names[0], in_first, notes);
    report_unpaired(pairing, second, names[1], in_second, notes);
    pairing->counts[0] = counts[0];
    pairing->counts[1] = counts[1];
    return fill_from_logs(pairing, first, second, order, partners, error);
}

static gboolean pair_outputs(Pairing *pairing, Output *outputs, const CompareRequest *request,
                             GPtrArray *notes, GError **error)
{
    gboolean skips[2];
    gboolean are_tables =
        is_whole_table(&outputs[0], &skips[0]) & is_whole_table(&outputs[1], &skips[1]);
    /* A table's reader takes "sum = 1.5" above a matrix for a title. Two logs compare it too. */
    if (outputs[0].log && outputs[1].log && (!are_tables || (skips[0] && skips[1])))
        return pair_logs(pairing, outputs[0].log, outputs[1].log, request->names, notes, error);
    return pair_tables(pairing, outputs, notes, error);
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

gboolean pairing_read(Pairing *pairing, const CompareRequest *request, GPtrArray *notes,
                      Progress *progress, GError **error)
{
    Output outputs[2] = {0};
    gboolean paired = TRUE;
    for (int side = 0; side < 2 && paired; side++) {
        progress_phase(progress, _("Reading"), 0.4 * side, 0.4 * (side + 1));
        paired = output_read(&outputs[side], request->content[side], request->names[side], progress,
                             error);
    }
    paired = paired && check_for_mistake(&outputs[0], &outputs[1], error) &&
             check_for_mistake(&outputs[1], &outputs[0], error) &&
             pair_outputs(pairing, outputs, request, notes, error);
    output_clear(&outputs[0]);
    output_clear(&outputs[1]);
    return paired;
}
