#include "cli/precision/columns.h"

#include "cli/cli.h"

#include <stdio.h>

#define MAX_COLUMNS 12
#define MARK_ON "\033[4;31m"
#define MARK_OFF "\033[0m"

Columns *columns_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void columns_add(Columns *columns, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(columns, g_strsplit(line, "\t", MAX_COLUMNS));
}

static int width_of(const char *cell)
{
    return (int)(g_utf8_strlen(cell, -1) - (strstr(cell, MARK_ON) ? strlen(MARK_ON MARK_OFF) : 0));
}

void columns_print(Columns *columns)
{
    int widths[MAX_COLUMNS] = {0};
    for (guint row = 0; row < columns->len; row++) {
        char **cells = columns->pdata[row];
        for (int i = 0; cells[i]; i++)
            widths[i] = MAX(widths[i], width_of(cells[i]));
    }
    cli_print("\n");
    for (guint row = 0; row < columns->len; row++) {
        char **cells = columns->pdata[row];
        g_autoptr(GString) line = g_string_new(NULL);
        for (int i = 0; cells[i]; i++)
            g_string_append_printf(line, "%s%*s", cells[i], widths[i] - width_of(cells[i]) + 2, "");
        cli_print("%s\n", g_strchomp(line->str));
    }
    g_ptr_array_unref(columns);
}

char *columns_mark(const char *text, int from, int to)
{
    if (from == to || !g_log_writer_supports_color(fileno(stdout)) || g_getenv("NO_COLOR"))
        return g_strdup(text);
    return g_strdup_printf("%.*s" MARK_ON "%.*s" MARK_OFF "%s", from, text, to - from, text + from,
                           text + to);
}
