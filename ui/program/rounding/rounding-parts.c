/* Builds the table of numbers, the rows of lines and the plot. */
#include "program/rounding/rounding-parts.h"

#include "base/text.h"
#include "plot/plot-view.h"
#include "program/run-findings.h"
#include "prose.h"

#include <glib/gi18n.h>
#include <math.h>

#define PLOT_HEIGHT 220
#define BAR_WIDTH 44
#define LONGEST_CODE 200

static GtkWidget *label_new(const char *text, float alignment, const char *class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", alignment, NULL);
    gtk_widget_add_css_class(label, class);
    return label;
}

/* By weight too, for those who cannot tell the colour. A line would pass for a link. */
static void mark_wrong_digits(GtkWidget *label, guint from, guint to)
{
    GdkRGBA red = palette_get(COLOR_BAD);
    PangoAttribute *marks[] = {
        pango_attr_foreground_new((guint16)(red.red * G_MAXUINT16),
                                  (guint16)(red.green * G_MAXUINT16),
                                  (guint16)(red.blue * G_MAXUINT16)),
        pango_attr_weight_new(PANGO_WEIGHT_BOLD),
    };
    g_autoptr(PangoAttrList) list = pango_attr_list_new();
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        marks[i]->start_index = MIN(from, to);
        marks[i]->end_index = to;
        pango_attr_list_insert(list, marks[i]);
    }
    gtk_label_set_attributes(GTK_LABEL(label), list);
}

/* Beside a bug, a reference that only repeats the GPU's numbers would seem to bear them out. */
static gboolean is_reference_telling(const Rounding *rounding)
{
    for (guint i = 0; i < rounding->rows->len; i++) {
        const RoundingRow *row = rounding->rows->pdata[i];
        if (!isnan(row->values[2]) && row->values[2] != row->values[1])
            return TRUE;
    }
    return rounding->has_verdict && rounding->verdict == VERDICT_ROUNDING;
}

GtkWidget *rounding_table_new(const Rounding *rounding)
{
    static const char *const classes[] = {"cpu", "gpu", "dim-label"};
    int columns = (int)G_N_ELEMENTS(classes) - !is_reference_telling(rounding);
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 1, NULL);
    for (int side = 0; side < columns; side++)
        gtk_grid_attach(grid, label_new(rounding->side_names[side], 1, classes[side]), 1 + side, 0,
                        1, 1);
    for (int i = 0; i < (int)rounding->rows->len; i++) {
        const RoundingRow *row = rounding->rows->pdata[i];
        gtk_grid_attach(grid, label_new(row->name, 0, "dim-label"), 0, 1 + i, 1, 1);
        for (int side = 0; side < columns; side++) {
            GtkWidget *number = label_new(row->texts[side], 1, "monospace");
            if (side < (int)G_N_ELEMENTS(row->good_length))
                mark_wrong_digits(number, row->good_length[side],
                                  (guint)strcspn(row->texts[side], "e"));
            gtk_grid_attach(grid, number, 1 + side, 1 + i, 1, 1);
        }
    }
    /* Three doubles may be wider than the pane. */
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", grid, "vscrollbar-policy",
                        GTK_POLICY_NEVER, "focusable", FALSE, NULL);
}

static char *read_code(const ProgramResult *result, const RoundingLine *line)
{
    const char *text = run_source_text(result, line->file);
    Lines lines = lines_of(span_of(text ? text : ""));
    for (Span each; lines_next(&lines, &each);) {
        each = span_trim(each);
        if (lines.number == line->line)
            return g_utf8_make_valid(each.start, (gssize)MIN(each.length, LONGEST_CODE));
    }
    return g_strdup("");
}

static GtkWidget *button_new(const RoundingLine *line, guint position)
{
    g_autofree char *hint =
        g_strdup_printf(_("Open %s in Precision, with the values that it had"), line->expression);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "lockstep-precision-symbolic",
                                     "tooltip-text", hint, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Open in Precision"), -1);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", position);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "rounding.open-line");
    gtk_widget_add_css_class(button, "small");
    return button;
}

static GtkWidget *heading_new(const ProgramResult *result, guint position)
{
    const RoundingLine *line = result->rounding->lines->pdata[position];
    g_autofree char *share = rounding_format_share(line->share), *code = read_code(result, line);
    g_autofree char *located =
        finding_locate(result->sources->len > 1 ? line->file : NULL, line->line, share);
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 8, NULL);
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction", CLAMP(line->share, 0, 1),
                                  "valign", GTK_ALIGN_CENTER, "width-request", BAR_WIDTH,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    GtkWidget *quoted = label_new(code, 0, "monospace");
    gtk_label_set_ellipsize(GTK_LABEL(quoted), PANGO_ELLIPSIZE_END);
    gtk_box_append(box, bar);
    gtk_box_append(box, label_new(located, 0, "heading"));
    gtk_widget_set_hexpand(quoted, TRUE);
    gtk_box_append(box, quoted);
    if (line->expression)
        gtk_box_append(box, button_new(line, position));
    return GTK_WIDGET(box);
}

GtkWidget *rounding_line_row_new(const ProgramResult *result, guint position)
{
    const RoundingLine *line = result->rounding->lines->pdata[position];
    GtkBox *box =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);
    gtk_box_append(box, heading_new(result, position));
    if (*line->remarks) {
        GtkLabel *remarks = prose_new("");
        prose_set_text(remarks, line->remarks);
        gtk_label_set_selectable(remarks, FALSE);
        gtk_box_append(box, GTK_WIDGET(remarks));
    }
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
}

/* An exact launch has no place on a logarithmic axis. */
static void add_kernel(Plot *plot, const GArray *growth, const char *kernel, Color color)
{
    plot_add_series(plot, kernel, PLOT_LINE, color);
    for (guint i = 0; i < growth->len; i++) {
        const RoundingPoint *point = &g_array_index(growth, RoundingPoint, i);
        if (point->kernel == kernel && point->error > 0)
            plot_add_point(plot, (PlotPoint){.x = (double)point->launch, .y = point->error});
    }
}

GtkWidget *rounding_growth_new(const Rounding *rounding)
{
    static const Color colors[] = {COLOR_GPU, COLOR_EXTRA, COLOR_CAUTION, COLOR_ACCENT};
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(Plot) plot = plot_new(_("Error From Launch to Launch"),
                                    (PlotAxis){.title = _("Launch"), .is_count = TRUE},
                                    (PlotAxis){.title = _("Relative error"), .scale = PLOT_LOG});
    for (guint i = 0; i < rounding->growth->len && plot->series->len < G_N_ELEMENTS(colors); i++) {
        const RoundingPoint *point = &g_array_index(rounding->growth, RoundingPoint, i);
        guint count =
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, point->kernel)) + (point->error > 0);
        g_hash_table_insert(counts, (gpointer)point->kernel, GUINT_TO_POINTER(count));
        if (count == 2 && point->error > 0)
            add_kernel(plot, rounding->growth, point->kernel, colors[plot->series->len]);
    }
    if (plot->series->len == 0)
        return NULL;
    PlotView *view = plot_view_new(plot->title, "rounding");
    plot_view_set_plot(view, g_steal_pointer(&plot));
    gtk_widget_set_size_request(GTK_WIDGET(view), -1, PLOT_HEIGHT);
    return GTK_WIDGET(view);
}
