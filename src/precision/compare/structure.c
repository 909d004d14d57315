/* Rounding touches entries without regard to where they are. A bug seldom does. */
#include "base/number.h"
#include "precision/compare/evidence.h"

#include <glib/gi18n.h>
#include <math.h>

/* A wrong entry can be right by luck, so a region counts as wrong from this share on. */
#define DENSE 0.85
#define MAX_PERIOD 1024
#define MAX_LINES_NAMED 6

static gboolean add(CompareReport *report, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
static gboolean add(CompareReport *report, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Structure structure = {name, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(report->structures, structure);
    return TRUE;
}

static double value_at(const CompareReport *report, int side, gsize index)
{
    return table_at(report->pairing.tables[side], index);
}

static gboolean fills(const CompareReport *report, gsize region)
{
    return (double)report->beyond >= DENSE * (double)region;
}

static void find_missing_values(CompareReport *report)
{
    for (int side = 0; side < 2; side++) {
        gsize nans = 0, infinities = 0, zeros = 0;
        for (gsize i = 0; i < table_count(report->differences); i++) {
            double value = report->is_beyond[i] ? value_at(report, side, i) : 1;
            nans += isnan(value) != 0;
            infinities += isinf(value) != 0;
            zeros += value == 0;
        }
        const char *which = side ? _("the second") : _("the first");
        if (nans)
            add(report, "nan",
                ngettext("%zu entry is NaN in %s only.", "%zu entries are NaN in %s only.", nans),
                nans, which);
        if (infinities)
            add(report, "infinite",
                ngettext("%zu entry is infinite in %s only.",
                         "%zu entries are infinite in %s only.", infinities),
                infinities, which);
        if (zeros * 2 > report->beyond)
            add(report, "zeros",
                ngettext("%zu entry is zero in %s only, as if it had never been written.",
                         "%zu entries are zero in %s only, as if they had never been written.",
                         zeros),
                zeros, which);
    }
}

static gboolean find_transposition(CompareReport *report)
{
    gsize rows = report->differences->rows, columns = report->differences->columns;
    if (rows == 1 || columns == 1)
        return FALSE;
    for (gsize i = 0; i < rows * columns; i++)
        if (!compare_agrees(report, i, value_at(report, 0, i),
                            value_at(report, 1, i % columns * rows + i / columns)))
            return FALSE;
    return add(report, "transposed", "%s",
               _("The second is the transpose of the first: one is stored by rows and the other by "
                 "columns."));
}

static gboolean find_shift(CompareReport *report)
{
    gsize count = table_count(report->differences);
    for (int late = 0; late < 2 && count > 4 && report->beyond > count / 2; late++) {
        gsize i = 1;
        while (i < count && compare_agrees(report, i, value_at(report, 0, i - late),
                                           value_at(report, 1, i - !late)))
            i++;
        if (i == count)
            return add(report, "shifted", "%s",
                       _("The values agree if one side is moved along by one place."));
    }
    return FALSE;
}

/* Fits a factor, then an offset, to the largest entry, and tries it on the rest. */
static gboolean find_constant(CompareReport *report)
{
    gsize count = table_count(report->differences), largest = 0;
    if (report->beyond < 4 || report->beyond < count / 2)
        return FALSE;
    for (gsize i = 0; i < count; i++)
        largest = fabs(value_at(report, 0, i)) > fabs(value_at(report, 0, largest)) ? i : largest;
    double first = value_at(report, 0, largest), second = value_at(report, 1, largest);
    gboolean scaled = isfinite(second / first) && second != 0,
             offset = isfinite(second - first) && second != 0, varies = FALSE;
    for (gsize i = 0; i < count && (scaled || offset); i++) {
        scaled &= compare_agrees(report, i, value_at(report, 0, i) * (second / first),
                                 value_at(report, 1, i));
        offset &= compare_agrees(report, i, value_at(report, 0, i) + (second - first),
                                 value_at(report, 1, i));
        varies |= !compare_agrees(report, i, value_at(report, 0, i), first);
    }
    if (scaled && varies && !offset)
        return add(report, "scaled", _("The second is the first times %s throughout."),
                   NUMBER_DIGITS(6, second / first));
    return offset && varies && !scaled &&
           add(report, "offset", _("The second is the first plus %s throughout."),
               NUMBER_DIGITS(4, second - first));
}

/* How many entries of each row, or each column, are beyond the threshold. */
typedef struct {
    gboolean are_rows;
    gsize count, length; /* of the lines, and of each */
    gsize *wrong;
    gsize first, last, touched;
} Profile;

static Profile profile_new(const CompareReport *report, gboolean are_rows)
{
    gsize rows = report->differences->rows, columns = report->differences->columns;
    Profile lines = {are_rows, are_rows ? rows : columns, are_rows ? columns : rows};
    lines.wrong = g_new0(gsize, lines.count);
    for (gsize i = 0; i < rows * columns; i++)
        lines.wrong[are_rows ? i / columns : i % columns] += report->is_beyond[i];
    for (gsize i = 0; i < lines.count; i++) {
        if (lines.wrong[i] && lines.touched++ == 0)
            lines.first = i;
        lines.last = lines.wrong[i] ? i : lines.last;
    }
    return lines;
}

static gsize common_divisor(gsize a, gsize b)
{
    return b ? common_divisor(b, a % b) : a;
}

static gboolean find_stripes(CompareReport *report, const Profile *lines)
{
    if (lines->length == 1 || lines->touched == lines->count ||
        !fills(report, lines->touched * lines->length))
        return FALSE;
    if (lines->last == lines->count - 1 && lines->touched == lines->count - lines->first)
        return add(report, "tail",
                   lines->are_rows
                       ? ngettext("Only the last row is wrong.",
                                  "Only the last %zu rows are wrong.", lines->touched)
                       : ngettext("Only the last column is wrong.",
                                  "Only the last %zu columns are wrong.", lines->touched),
                   lines->touched);
    g_autoptr(GString) named = g_string_new(NULL);
    for (gsize i = lines->first, count = 0; i <= lines->last && count < MAX_LINES_NAMED; i++)
        if (lines->wrong[i])
            g_string_append_printf(named, count++ ? ", %zu" : "%zu", i + 1);
    g_string_append(named, lines->touched > MAX_LINES_NAMED ? "…" : "");
    return add(report, "stripe",
               lines->are_rows ? ngettext("A stripe is wrong: row %s.",
                                          "Stripes are wrong: rows %s.", lines->touched)
                               : ngettext("A stripe is wrong: column %s.",
                                          "Stripes are wrong: columns %s.", lines->touched),
               named->str);
}

/* How many lines at one end are wrong nearly throughout. */
static gsize count_edge(const Profile *lines, gboolean from_end)
{
    gsize width = 0;
    while (width < lines->count &&
           (double)lines->wrong[from_end ? lines->count - 1 - width : width] >=
               DENSE * (double)lines->length)
        width++;
    return width;
}

static gboolean find_border(CompareReport *report, const Profile *rows, const Profile *columns)
{
    gsize top = count_edge(rows, FALSE), bottom = count_edge(rows, TRUE),
          left = count_edge(columns, FALSE), right = count_edge(columns, TRUE);
    if (top + bottom >= rows->count || left + right >= columns->count ||
        top + bottom + left + right == 0)
        return FALSE;
    for (gsize row = top; row < rows->count - bottom; row++)
        if (memchr(report->is_beyond + row * columns->count + left, TRUE,
                   columns->count - left - right))
            return FALSE;
    return add(report, "border",
               _("Only the border is wrong: %zu deep at the top, %zu at the bottom, %zu at the "
                 "left and %zu at the right."),
               top, bottom, left, right);
}

static gboolean find_run(CompareReport *report)
{
    gsize count = table_count(report->differences), period = 0;
    gsize first = (guint8 *)memchr(report->is_beyond, TRUE, count) - report->is_beyond,
          last = first;
    for (gsize i = first; i < count; i++) {
        period = report->is_beyond[i] ? common_divisor(i - last, period) : period;
        last = report->is_beyond[i] ? i : last;
    }
    g_autofree char *place = compare_place(report, first);
    if (last == count - 1 && first > 0 && fills(report, count - first))
        return add(report, "tail", _("The tail is wrong: everything from %s on."), place);
    return report->beyond > 3 && period > 1 && period <= MAX_PERIOD &&
           fills(report, count / period) &&
           add(report, "stripe", _("One entry in every %zu is wrong, beginning at %s."), period,
               place);
}

static gboolean find_block(CompareReport *report, const Profile *rows, const Profile *columns)
{
    gsize area = (rows->last - rows->first + 1) * (columns->last - columns->first + 1);
    return report->beyond > 3 && area < table_count(report->differences) && fills(report, area) &&
           add(report, "block", _("One block is wrong: rows %zu to %zu of columns %zu to %zu."),
               rows->first + 1, rows->last + 1, columns->first + 1, columns->last + 1);
}

void structure_find(CompareReport *report)
{
    if (find_transposition(report))
        return;
    find_missing_values(report);
    if (report->beyond < 2 || find_shift(report) || find_constant(report))
        return;
    Profile rows = profile_new(report, TRUE), columns = profile_new(report, FALSE);
    if (!find_stripes(report, &rows) && !find_stripes(report, &columns) && !find_run(report) &&
        !find_border(report, &rows, &columns))
        find_block(report, &rows, &columns);
    g_free(rows.wrong);
    g_free(columns.wrong);
}
