/* Makes and frees the parts of a study. */
#include "program/rounding/rounding.h"

#include <glib/gi18n.h>

static void line_free(gpointer data)
{
    RoundingLine *line = data;
    g_free(line->file);
    g_free(line->remarks);
    g_free(line->expression);
    g_free(line->variables);
    g_free(line);
}

static void result_free(gpointer data)
{
    RoundingResult *result = data;
    g_free(result->name);
    g_free(result->file);
    g_free(result->words);
    g_free(result);
}

static void row_free(gpointer data)
{
    RoundingRow *row = data;
    g_free(row->name);
    for (gsize i = 0; i < G_N_ELEMENTS(row->texts); i++)
        g_free(row->texts[i]);
    g_free(row);
}

static void experiment_free(gpointer data)
{
    g_free(((RoundingExperiment *)data)->words);
    g_free(data);
}

Rounding *rounding_new(void)
{
    Rounding rounding = {
        .lines = g_ptr_array_new_with_free_func(line_free),
        .results = g_ptr_array_new_with_free_func(result_free),
        .growth = g_array_new(FALSE, FALSE, sizeof(RoundingPoint)),
        .rows = g_ptr_array_new_with_free_func(row_free),
        .experiments = g_ptr_array_new_with_free_func(experiment_free),
        .advice = g_ptr_array_new_with_free_func(g_free),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    return g_memdup2(&rounding, sizeof rounding);
}

void rounding_free(Rounding *rounding)
{
    if (!rounding)
        return;
    GPtrArray *lists[] = {rounding->lines,       rounding->results, rounding->rows,
                          rounding->experiments, rounding->advice,  rounding->notes};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_array_unref(rounding->growth);
    g_free(rounding->sentence);
    g_free(rounding->sides);
    g_free(rounding->cpu_file);
    g_free(rounding);
}

char *rounding_format_share(double share)
{
    /* xgettext:no-c-format */
    return share > 0 && share < 0.005 ? g_strdup(_("<1%"))
                                      : g_strdup_printf(_("%.0f%%"), 100 * share);
}
