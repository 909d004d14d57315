/* Lines two logs up by their labels, or failing that in the order printed. */
#include "precision/compare/log-pairing.h"

#include <glib/gi18n.h>

#define UNPAIRED G_MAXUINT
#define LABEL_BLOCK_BYTES 65536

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
static void note_unpaired(Pairing *pairing, const Log *log, const char *name,
                          const guint8 *is_paired)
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
        pairing_add_note(
            pairing,
            ngettext("%s: left out %u number whose label only this side has, on line %u.",
                     "%s: left out %u numbers whose labels only this side has, from line %u on.",
                     counts[0]),
            name, counts[0], first[0]->line);
    if (first[1] && !pairing->mismatch)
        pairing->mismatch = g_strdup_printf(
            ngettext("%s has %u number that the other lacks, on line %u",
                     "%s has %u numbers that the other lacks, from line %u on", counts[1]),
            name, counts[1], first[1]->line);
    if (log->timings)
        pairing_add_note(pairing,
                         ngettext("%s: left out %zu time or speed.",
                                  "%s: left out %zu times and speeds.", log->timings),
                         name, log->timings);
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
    if (!pairing_new_tables(pairing, order->len / columns, columns, error))
        return FALSE;
    pairing->kind_count = first->kinds->len;
    pairing->kinds = g_new(guint, order->len);
    pairing->labels = g_new(const char *, order->len);
    pairing->strings = g_string_chunk_new(LABEL_BLOCK_BYTES);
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

gboolean pair_logs(Pairing *pairing, const Log *first, const Log *second, const char *const *names,
                   GError **error)
{
    guint counts[] = {first->entries->len, second->entries->len}, least = MIN(counts[0], counts[1]);
    g_autofree guint *partners = g_new(guint, counts[0]);
    guint matched = match_labels(first, second, partners);
    gboolean by_label = matched == least || (counts[0] != counts[1] && matched > least / 2);
    if (!by_label)
        pairing_add_note(pairing, "%s",
                         _("The labels differ, so the numbers are paired in the order printed."));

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
        pairing_add_note(pairing, "%s",
                         _("The lines come in different orders, and are paired by their labels."));
    note_unpaired(pairing, first, names[0], in_first);
    note_unpaired(pairing, second, names[1], in_second);
    return fill_from_logs(pairing, first, second, order, partners, error);
}
