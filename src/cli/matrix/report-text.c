#include "cli/matrix/report-output.h"

#include "base/number.h"
#include "cli/cli.h"
#include "matrix/wording.h"

#include <glib/gi18n.h>
#include <math.h>

#define TERMINAL_COLUMNS 100
#define MOST_TERMS 10

/* One string for each row, with the columns lined up. An entry that differs gets a star. */
static GStrv lay_out(const Table *c, const Table *differences)
{
    g_autofree int *widths = g_new0(int, c->columns);
    for (gsize i = 0; i < table_count(c); i++) {
        int width = (int)strlen(NUMBER_TEXT(c->format, table_at(c, i)));
        widths[i % c->columns] = MAX(widths[i % c->columns], width);
    }
    GStrv lines = g_new0(char *, c->rows + 1);
    for (gsize row = 0; row < c->rows; row++) {
        GString *line = g_string_new(NULL);
        for (gsize column = 0; column < c->columns; column++)
            g_string_append_printf(line, " %*s%c", widths[column],
                                   NUMBER_TEXT(c->format, table_get(c, row, column)),
                                   table_get(differences, row, column) != 0 ? '*' : ' ');
        lines[row] = g_string_free(line, FALSE);
    }
    return lines;
}

static char *side_heading(const MatmulResult *report, MatmulSideId which)
{
    const MatmulSide *side = &report->sides[which];
    return g_strdup_printf("%s (%s)", device_side_name(side->device), side->kernel);
}

static void print_results(const MatmulResult *report)
{
    g_auto(GStrv) left = lay_out(report->sides[SIDE_CPU].c, report->differences);
    g_auto(GStrv) right = lay_out(report->sides[SIDE_GPU].c, report->differences);
    g_autofree char *cpu = side_heading(report, SIDE_CPU), *gpu = side_heading(report, SIDE_GPU);
    int width = (int)MAX(strlen(left[0]), strlen(cpu)) + 4;
    if (width + strlen(right[0]) > TERMINAL_COLUMNS) {
        g_autofree char *above = g_strjoinv("\n", left), *below = g_strjoinv("\n", right);
        cli_print("%s\n%s\n\n%s\n%s\n\n", cpu, above, gpu, below);
        return;
    }
    cli_print("%-*s%s\n", width, cpu, gpu);
    for (gsize row = 0; left[row]; row++)
        cli_print("%-*s%s\n", width, left[row], g_strchomp(right[row]));
    cli_print("\n");
}

static void print_summary(const MatmulResult *report)
{
    const Table *c = report->sides[SIDE_GPU].c;
    double least = NAN, greatest = NAN;
    for (gsize i = 0; i < table_count(c); i++) {
        least = fmin(least, table_at(c, i));
        greatest = fmax(greatest, table_at(c, i));
    }
    cli_print(_("C is %zu×%zu, with entries from %s to %s. Save it with -o FILE."), c->rows,
              c->columns, NUMBER_TEXT(c->format, least), NUMBER_TEXT(c->format, greatest));
    cli_print("\n\n");
}

static void print_terms(const MatmulResult *report, const EntryEvidence *evidence)
{
    FloatFormat format = sum_format(report->product.type);
    int width = format == FLOAT_F64 ? 24 : 15;
    cli_print("\n");
    cli_print(_("Row %zu, column %zu, term by term:"), evidence->row + 1, evidence->column + 1);
    const char *titles[TERM_COLUMNS] = {_("exact sum"), matmul_side_title(report, SIDE_CPU),
                                        matmul_side_title(report, SIDE_GPU), _("from A"),
                                        _("from B")};
    cli_print("\n%*s", cli_width(_("term"), 7), _("term"));
    for (TermColumn column = 0; column < TERM_COLUMNS; column++)
        cli_print(" %*s", cli_width(titles[column], column == TERM_EXACT ? 24 : width),
                  titles[column]);
    cli_print("\n");
    gsize first, count = report_shown_terms(evidence, MOST_TERMS, &first);
    for (gsize k = first; k < first + count; k++) {
        cli_print("%7zu", k + 1);
        for (TermColumn column = 0; column < TERM_COLUMNS; column++)
            cli_print(" %*s", column == TERM_EXACT ? 24 : width,
                      NUMBER_TEXT(column == TERM_EXACT ? FLOAT_F64 : format,
                                  table_get(evidence->terms, k, column)));
        cli_print("%s\n", k == evidence->first_parting ? "  ←" : "");
    }
    if (count < report->product.k) {
        cli_print(_("(terms %zu to %zu of %zu)"), first + 1, first + count, report->product.k);
        cli_print("\n");
    }
    cli_print("%s\n", evidence->explanation);
}

static void print_times(const MatmulResult *report)
{
    cli_print("\n");
    for (const MatmulSide *side = report->sides; side < report->sides + SIDE_COUNT; side++) {
        g_autofree char *kernel = text_duration(side->times.kernel);
        g_autofree char *in = text_duration(side->times.copy_in);
        g_autofree char *out = text_duration(side->times.copy_out);
        cli_print("%s (%s): ", side->device->name, side->kernel);
        if (side->device->kind == DEVICE_CPU)
            cli_print("%s\n", kernel);
        else if (side->device->kind == DEVICE_GPU)
            cli_print(_("copy in %s, kernel %s, copy out %s\n"), in, kernel, out);
        else
            cli_print(_("%s, which says nothing about a real GPU\n"), kernel);
    }
    g_autofree char *speed = wording_speed(report);
    if (speed)
        cli_print("%s\n", speed);
}

void report_print(const MatmulResult *report, const EntryEvidence *evidence)
{
    if (MAX(report->product.m, report->product.n) <= LARGEST_PRINTED_SIDE)
        print_results(report);
    else
        print_summary(report);
    cli_print("%s\n", report->sentence);
    for (guint i = 0; i < report->details->len; i++)
        cli_print("  %s\n", (const char *)report->details->pdata[i]);
    if (evidence)
        print_terms(report, evidence);
    print_times(report);
}
