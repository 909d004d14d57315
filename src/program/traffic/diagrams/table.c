/* Every line's counts, kernel by kernel. Where there is room, a line's code and its numbers share a
 * row. What is wasted is in bold, after a triangle. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"

#include <glib/gi18n.h>

#define MOST_ROWS 600
#define HEADING_ROWS 3
#define LEAST_CODE_WIDTH 24 /* in lines of text */

static const struct {
    PtxCountKind count;
    PtxCountKind shown_with; /* the column is left out of a kernel that has none of these */
    const char *heading;
} columns[] = {
    /* Translators: the two lines of a column's heading. Keep each short. */
    {PTX_GLOBAL_REQUESTS, PTX_GLOBAL_REQUESTS, NC_("heading", "Global\nrequests")},
    {PTX_SECTORS, PTX_GLOBAL_REQUESTS, NC_("heading", "\nSectors")},
    {PTX_SHARED_REQUESTS, PTX_SHARED_REQUESTS, NC_("heading", "Shared\nrequests")},
    {PTX_BANK_CONFLICTS, PTX_SHARED_REQUESTS, NC_("heading", "Bank\nconflicts")},
    {PTX_DIVERGENT_BRANCHES, PTX_DIVERGENT_BRANCHES, NC_("heading", "Divergent\nbranches")},
};

typedef struct {
    double ends[G_N_ELEMENTS(columns)]; /* each one's right edge, or 0 if it is left out */
    double start;                       /* of the first */
    gboolean is_wide;
    guint rows_left;
} Table;

static gboolean is_worth_a_row(const TrafficLine *line)
{
    const guint64 *of = line->counts.of;
    return of[PTX_GLOBAL_REQUESTS] || of[PTX_SHARED_REQUESTS] || of[PTX_DIVERGENT_BRANCHES];
}

static gboolean is_waste(const guint64 *of, PtxCountKind count)
{
    if (count == PTX_SECTORS)
        return of[PTX_SECTORS] >= 2 * of[PTX_LEAST_SECTORS] && of[PTX_SECTORS] > 0;
    return count == PTX_BANK_CONFLICTS && of[count] > 0;
}

static char *word_cell(const guint64 *of, guint column)
{
    PtxCountKind count = columns[column].count;
    g_autofree char *number = text_count(of[count]);
    if (of[columns[column].shown_with] == 0)
        return g_strdup("–");
    return g_strconcat(is_waste(of, count) ? "▲ " : "", number,
                       count == PTX_BANK_CONFLICTS && of[PTX_UNSETTLED_REQUESTS] ? "*" : "", NULL);
}

static GStrv split_heading(guint column)
{
    return g_strsplit(g_dpgettext2(NULL, "heading", columns[column].heading), "\n", 2);
}

static void place_columns(Figure *figure, Table *table, const TrafficKernel *kernel)
{
    table->start = figure->room.width - FIGURE_MARGIN;
    for (guint column = G_N_ELEMENTS(columns); column-- > 0;) {
        table->ends[column] = kernel->counts.of[columns[column].shown_with] ? table->start : 0;
        if (table->ends[column] == 0)
            continue;
        g_auto(GStrv) heading = split_heading(column);
        double width = 0;
        for (guint i = 0; heading[i]; i++)
            width = MAX(width, figure_measure(figure, heading[i], FONT_SMALL));
        for (guint i = 0; i < MIN(kernel->lines->len, MOST_ROWS); i++) {
            const TrafficLine *line = kernel->lines->pdata[i];
            g_autofree char *cell = word_cell(line->counts.of, column);
            width = MAX(width, figure_measure(figure, cell, FONT_STRONG));
        }
        table->start -= width + figure->em;
    }
    table->is_wide = table->start >= LEAST_CODE_WIDTH * figure->em;
}

static void draw_rule(Figure *figure, Ink ink)
{
    Box rule = {FIGURE_MARGIN, (int)figure->height + 3.5, figure->room.width - 2 * FIGURE_MARGIN,
                0};
    figure_add(figure, (Shape){.kind = SHAPE_LINE, .box = rule, .ink = ink, .stroke = 1});
    figure->height = rule.y + 0.5;
}

static void draw_headings(Figure *figure, const Table *table)
{
    for (guint column = 0; column < G_N_ELEMENTS(columns); column++) {
        g_auto(GStrv) heading = split_heading(column);
        for (guint i = 0; table->ends[column] && heading[i]; i++)
            figure_label(figure, heading[i], FONT_SMALL, INK_DIM, table->ends[column],
                         figure->height + (0.8 + 0.95 * i) * figure->em, 1);
    }
    figure->height += 2.2 * figure->em;
    draw_rule(figure, INK_DIM);
}

static void draw_row(Figure *figure, const Table *table, const TrafficLine *line)
{
    double top = figure->height, width = figure->room.width;
    figure->room.width = table->is_wide ? table->start + FIGURE_MARGIN : width;
    figure_quote(figure, line->where.place, line->where.code, INK_DIM);
    figure->room.width = width;
    figure->height += table->is_wide ? 0 : figure->em;
    for (guint column = 0; column < G_N_ELEMENTS(columns); column++) {
        g_autofree char *cell = word_cell(line->counts.of, column);
        gboolean is_flagged = is_waste(line->counts.of, columns[column].count);
        if (table->ends[column])
            figure_label(figure, cell, is_flagged ? FONT_STRONG : FONT_SMALL,
                         is_flagged                                    ? INK_CAUTION
                         : line->counts.of[columns[column].shown_with] ? INK_TEXT
                                                                       : INK_DIM,
                         table->ends[column], figure->height - figure->em / 2, 1);
    }
    draw_rule(figure, INK_FAINT);
    g_autofree char *counts = traffic_word_counts(&line->counts);
    g_string_append_printf(figure->summary, "%s\n", counts);
    figure_add_spot(
        figure, (Spot){.box = box_between(FIGURE_MARGIN - 5, top, width - FIGURE_MARGIN + 5,
                                          figure->height),
                       /* Translators: "Line 12", and sentences. */
                       .words = g_strdup_printf(C_("counts", "%s: %s"), line->where.place, counts),
                       .file = line->where.file,
                       .line = line->where.line});
}

static void draw_kernel(Figure *figure, Table *table, const TrafficKernel *kernel)
{
    g_autofree char *coverage = traffic_word_coverage(kernel);
    figure_say(figure, kernel->name, FONT_TITLE, INK_TEXT);
    figure_say(figure, coverage, FONT_SMALL, INK_DIM);
    place_columns(figure, table, kernel);
    gboolean has_rows = FALSE;
    for (guint i = 0; i < kernel->lines->len && table->rows_left > 0; i++) {
        if (!is_worth_a_row(kernel->lines->pdata[i]))
            continue;
        if (!has_rows)
            draw_headings(figure, table);
        has_rows = TRUE;
        draw_row(figure, table, kernel->lines->pdata[i]);
        table->rows_left--;
    }
    if (kernel->counts.of[PTX_UNCOUNTED_ACCESSES])
        figure_say(
            figure,
            _("It also uses memory in ways that are not counted, such as asynchronous copies "
              "or a warp’s matrices."),
            FONT_SMALL, INK_DIM);
    else if (!has_rows)
        figure_say(figure, _("It makes no global or shared request."), FONT_SMALL, INK_DIM);
    figure->height += 0.7 * figure->em;
    table->rows_left -= MIN(table->rows_left, HEADING_ROWS);
}

static void draw_notes(Figure *figure, const Traffic *traffic)
{
    gboolean has_waste = FALSE, has_unsettled = FALSE;
    for (guint i = 0; i < traffic->kernels->len; i++) {
        const GPtrArray *lines = ((const TrafficKernel *)traffic->kernels->pdata[i])->lines;
        for (guint j = 0; j < lines->len; j++) {
            const guint64 *of = ((const TrafficLine *)lines->pdata[j])->counts.of;
            has_waste |= is_waste(of, PTX_SECTORS) || is_waste(of, PTX_BANK_CONFLICTS);
            has_unsettled |= of[PTX_UNSETTLED_REQUESTS] > 0;
        }
    }
    g_autofree char *left_out = traffic_word_launches_left_out(traffic);
    const char *notes[] = {
        left_out,
        _("A request is one read or write by a warp of 32 threads. These are counts of the PTX, "
          "which the compiler changes further for a card."),
        has_waste ? _("▲ Bank conflicts, or at least twice the sectors that are needed.") : NULL,
        has_unsettled ? _("* The compiler is apt to merge or rewrite these accesses.") : NULL,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++)
        figure_say(figure, notes[i], FONT_SMALL, INK_DIM);
}

void draw_table(Figure *figure, const Traffic *traffic)
{
    Table table = {.rows_left = MOST_ROWS};
    for (guint i = 0; i < traffic->kernels->len && table.rows_left > 0; i++)
        draw_kernel(figure, &table, traffic->kernels->pdata[i]);
    if (table.rows_left == 0)
        figure_say(figure, _("The table ends here. The command line’s JSON has every line."),
                   FONT_BODY, INK_TEXT);
    draw_notes(figure, traffic);
}
