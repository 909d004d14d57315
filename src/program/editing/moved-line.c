/* Lines above the first change stay, and those below the last one shift. In between, a line is
 * looked for by its text. */
#include "program/editing/moved-line.h"

guint line_after_edit(const char *before, const char *after, guint line)
{
    if (line == 0 || g_str_equal(before, after))
        return line;
    g_auto(GStrv) old = g_strsplit(before, "\n", -1), new = g_strsplit(after, "\n", -1);
    int old_end = (int)g_strv_length(old), new_end = (int)g_strv_length(new);
    int index = (int)MIN(line, G_MAXINT / 2) - 1, first = 0, shift = new_end - old_end;
    while (first < MIN(old_end, new_end) && g_str_equal(old[first], new[first]))
        first++;
    while (first < MIN(old_end, new_end) && g_str_equal(old[old_end - 1], new[new_end - 1])) {
        old_end--;
        new_end--;
    }
    if (index < first)
        return line;
    if (index >= old_end)
        return index + shift + 1;

    int nearest = -1;
    for (int i = first; i < new_end; i++)
        if (g_str_equal(old[index], new[i]) &&
            (nearest < 0 || ABS(i - index) < ABS(nearest - index)))
            nearest = i;
    return 1 + (nearest >= 0 ? nearest : MIN(index, MAX(new_end - 1, first)));
}
