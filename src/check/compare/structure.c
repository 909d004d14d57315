/* Looks for a pattern in where two sets of numbers differ. Rounding touches entries without regard
 * to where they are, and a bug seldom does. Each find_ function says whether it found its own. */
#include "base/number.h"
#include "check/compare/compare-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* A wrong entry can be right by luck, so a region counts as wrong from this share on. */
#define DENSE 0.85
/* A period comes from a block or a warp, and a block has at most this many threads. */
#define MAX_PERIOD 1024
/* Fewer wrong entries than this make a pattern by chance. */
#define LEAST_IN_PATTERN 4
#define MAX_LINES_NAMED 6

const char *structure_kind_name(StructureKind kind)
{
    static const char *const names[] = {
        [STRUCTURE_NAN] = "nan",         [STRUCTURE_INFINITE] = "infinite",
        [STRUCTURE_ZEROS] = "zeros",     [STRUCTURE_TRANSPOSED] = "transposed",
        [STRUCTURE_SHIFTED] = "shifted", [STRUCTURE_SCALED] = "scaled",
        [STRUCTURE_OFFSET] = "offset",   [STRUCTURE_TAIL] = "tail",
        [STRUCTURE_STRIPE] = "stripe",   [STRUCTURE_BORDER] = "border",
        [STRUCTURE_BLOCK] = "block",
    };
    return names[kind];
}

/* Returns TRUE, so that a search can end with `return add(...)`. */
static gboolean add(Comparison *comparison, StructureKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
static gboolean add(Comparison *comparison, StructureKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    CompareStructure structure = {.kind = kind, .text = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(comparison->structures, structure);
    return TRUE;
}

static double value_at(const Comparison *comparison, int side, gsize index)
{
    return pairing_value(&comparison->pairing, side, index);
}

/* Whether the wrong entries, which all lie in a region of this size, fill it. */
static gboolean fills(const Comparison *comparison, gsize region)
{
    return (double)comparison->beyond >= DENSE * (double)region;
}

static void find_missing_values(Comparison *comparison)
{
    for (int side = 0; side < 2; side++) {
        gsize nans = 0, infinities = 0, zeros = 0;
        for (gsize i = 0; i < table_count(comparison->differences); i++) {
            double value = comparison->is_beyond[i] ? value_at(comparison, side, i) : 1;
            nans += isnan(value) != 0;
            infinities += isinf(value) != 0;
            zeros += value == 0;
        }
        const char *which = side ? _("the second") : _("the first");
        if (nans)
            add(comparison, STRUCTURE_NAN,
                ngettext("%zu entry is NaN in %s only.", "%zu entries are NaN in %s only.", nans),
                nans, which);
        if (infinities)
            add(comparison, STRUCTURE_INFINITE,
                ngettext("%zu entry is infinite in %s only.",
                         "%zu entries are infinite in %s only.", infinities),
                infinities, which);
        if (zeros * 2 > comparison->beyond)
            add(comparison, STRUCTURE_ZEROS,
                ngettext("%zu entry is zero in %s only, as if it had never been written.",
                         "%zu entries are zero in %s only, as if they had never been written.",
                         zeros),
                zeros, which);
    }
}

static gboolean find_transposition(Comparison *comparison)
{
    gsize rows = comparison->differences->rows, columns = comparison->differences->columns;
    if (rows == 1 || columns == 1)
        return FALSE;
    for (gsize i = 0; i < rows * columns; i++)
        if (!compare_agrees(comparison, i, value_at(comparison, 0, i),
                            value_at(comparison, 1, i % columns * rows + i / columns)))
            return FALSE;
    return add(comparison, STRUCTURE_TRANSPOSED, "%s",
               _("The second is the transpose of the first: one is stored by rows and the other by "
                 "columns."));
}

static gboolean find_shift(Comparison *comparison)
{
    gsize count = table_count(comparison->differences);
    for (int late = 0; late < 2 && count > LEAST_IN_PATTERN && comparison->beyond > count / 2;
         late++) {
        gsize i = 1;
        while (i < count && compare_agrees(comparison, i, value_at(comparison, 0, i - late),
                                           value_at(comparison, 1, i - !late)))
            i++;
        if (i == count)
            return add(comparison, STRUCTURE_SHIFTED, "%s",
                       _("The values agree if one side is moved along by one place."));
    }
    return FALSE;
}

/* Fits a factor, then an offset, to the largest entry, and tries it on the rest. */
static gboolean find_constant(Comparison *comparison)
{
    gsize count = table_count(comparison->differences), largest = 0;
    if (comparison->beyond < LEAST_IN_PATTERN || comparison->beyond < count / 2)
        return FALSE;
    for (gsize i = 0; i < count; i++)
        largest =
            fabs(value_at(comparison, 0, i)) > fabs(value_at(comparison, 0, largest)) ? i : largest;
    double first = value_at(comparison, 0, largest), second = value_at(comparison, 1, largest);
    gboolean scaled = isfinite(second / first) && second != 0,
             offset = isfinite(second - first) && second != 0, varies = FALSE;
    for (gsize i = 0; i < count && (scaled || offset); i++) {
        scaled &= compare_agrees(comparison, i, value_at(comparison, 0, i) * (second / first),
                                 value_at(comparison, 1, i));
        offset &= compare_agrees(comparison, i, value_at(comparison, 0, i) + (second - first),
                                 value_at(comparison, 1, i));
        varies |= !compare_agrees(comparison, i, value_at(comparison, 0, i), first);
    }
    if (scaled && varies && !offset)
        return add(comparison, STRUCTURE_SCALED, _("The second is the first times %s throughout."),
                   NUMBER_DIGITS(6, second / first));
    return offset && varies && !scaled &&
           add(comparison, STRUCTURE_OFFSET, _("The second is the first plus %s throughout."),
               NUMBER_DIGITS(4, second - first));
}

/* How many entries of each row, or each column, are beyond the threshold. */
typedef struct {
    gboolean are_rows;
    gsize count, length; /* of the lines, and of each */
    gsize *wrong;
    gsize first, last, touched; /* the lines that have any */
} Profile;

static Profile profile_new(const Comparison *comparison, gboolean are_rows)
{
    gsize rows = comparison->differences->rows, columns = comparison->differences->columns;
    Profile lines = {.are_rows = are_rows,
                     .count = are_rows ? rows : columns,
                     .length = are_rows ? columns : rows};
    lines.wrong = g_new0(gsize, lines.count);
    for (gsize i = 0; i < rows * columns; i++)
        lines.wrong[are_rows ? i / columns : i % columns] += comparison->is_beyond[i];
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

static gboolean find_stripes(Comparison *comparison, const Profile *lines)
{
    if (lines->length == 1 || lines->touched == lines->count ||
        !fills(comparison, lines->touched * lines->length))
        return FALSE;
    if (lines->last == lines->count - 1 && lines->touched == lines->count - lines->first)
        return add(comparison, STRUCTURE_TAIL,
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
    return add(comparison, STRUCTURE_STRIPE,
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

static gboolean find_border(Comparison *comparison, const Profile *rows, const Profile *columns)
{
    gsize top = count_edge(rows, FALSE), bottom = count_edge(rows, TRUE),
          left = count_edge(columns, FALSE), right = count_edge(columns, TRUE);
    if (top + bottom >= rows->count || left + right >= columns->count ||
        top + bottom + left + right == 0)
        return FALSE;
    for (gsize row = top; row < rows->count - bottom; row++)
        if (memchr(comparison->is_beyond + row * columns->count + left, TRUE,
                   columns->count - left - right))
            return FALSE;
    return add(comparison, STRUCTURE_BORDER,
               _("Only the border is wrong: %zu deep at the top, %zu at the bottom, %zu at the "
                 "left and %zu at the right."),
               top, bottom, left, right);
}

/* In reading order: everything from some entry on, or one entry in every few. */
static gboolean find_run(Comparison *comparison)
{
    gsize count = table_count(comparison->differences), period = 0;
    gsize first = (guint8 *)memchr(comparison->is_beyond, TRUE, count) - comparison->is_beyond,
          last = first;
    for (gsize i = first; i < count; i++) {
        period = comparison->is_beyond[i] ? common_divisor(i - last, period) : period;
        last = comparison->is_beyond[i] ? i : last;
    }
    g_autofree char *place = pairing_place(&comparison->pairing, first);
    if (last == count - 1 && first > 0 && fills(comparison, count - first))
        return add(comparison, STRUCTURE_TAIL, _("The tail is wrong: everything from %s on."),
                   place);
    return comparison->beyond >= LEAST_IN_PATTERN && period > 1 && period <= MAX_PERIOD &&
           fills(comparison, count / period) &&
           add(comparison, STRUCTURE_STRIPE, _("One entry in every %zu is wrong, beginning at %s."),
               period, place);
}

static gboolean find_block(Comparison *comparison, const Profile *rows, const Profile *columns)
{
    gsize area = (rows->last - rows->first + 1) * (columns->last - columns->first + 1);
    return comparison->beyond >= LEAST_IN_PATTERN && area < table_count(comparison->differences) &&
           fills(comparison, area) &&
           add(comparison, STRUCTURE_BLOCK,
               _("One block is wrong: rows %zu to %zu of columns %zu to %zu."), rows->first + 1,
               rows->last + 1, columns->first + 1, columns->last + 1);
}

void compare_find_structure(Comparison *comparison)
{
    if (find_transposition(comparison))
        return;
    find_missing_values(comparison);
    if (comparison->beyond < 2 || find_shift(comparison) || find_constant(comparison))
        return;
    Profile rows = profile_new(comparison, TRUE), columns = profile_new(comparison, FALSE);
    if (!find_stripes(comparison, &rows) && !find_stripes(comparison, &columns) &&
        !find_run(comparison) && !find_border(comparison, &rows, &columns))
        find_block(comparison, &rows, &columns);
    g_free(rows.wrong);
    g_free(columns.wrong);
}
