#include "matrices/errors-panel.h"

#include "base/number.h"
#include "matrix/wording.h"
#include "plot/plot-view.h"
#include "prose.h"

#include <glib/gi18n.h>
#include <math.h>

#define PLOT_HEIGHT 230

struct _ErrorsPanel {
    AdwBin parent_instance;
    GtkLabel *details, *speed;
    PlotView *histogram;
    GtkWidget *crossover;
};

G_DEFINE_FINAL_TYPE(ErrorsPanel, errors_panel, ADW_TYPE_BIN)

static char *bin_name(int bin)
{
    double limit = error_bin_limit(bin);
    if (bin == 0 || isinf(limit))
        return g_strdup(bin == 0 ? _("exact") : _("more"));
    if (limit < 1)
        return g_strdup_printf("≤1/%.0f", 1 / limit);
    return g_strconcat("≤", NUMBER_DIGITS(limit < 1e4 ? 4 : 1, limit), NULL);
}

static Plot *histogram_of(const MatmulResult *report)
{
    /* From the first bin in use to the last, after the exact entries. */
    const SideMeasures *sides = report->measures.sides;
    int first = ERROR_BINS, last = 0;
    for (int bin = 1; bin < ERROR_BINS; bin++) {
        if (sides[SIDE_CPU].histogram[bin] + sides[SIDE_GPU].histogram[bin] > 0) {
            first = MIN(first, bin);
            last = bin;
        }
    }
    int count = 1 + MAX(last - first + 1, 0);
    g_auto(GStrv) names = g_new0(char *, count + 1);
    for (int place = 0; place < count; place++)
        names[place] = bin_name(place ? first + place - 1 : 0);

    Plot *plot =
        plot_new(_("Errors against the exact product"),
                 (PlotAxis){_("Error"), _("steps"), .categories = (const char *const *)names},
                 (PlotAxis){_("Entries"), .is_count = TRUE});
    for (MatmulSideId side = 0; side < SIDE_COUNT; side++) {
        plot_add_series(plot, matmul_side_title(report, side), PLOT_BARS,
                        side == SIDE_CPU ? COLOR_CPU : COLOR_GPU);
        for (int place = 0; place < count; place++)
            plot_add_point(
                plot,
                (PlotPoint){place, (double)sides[side].histogram[place ? first + place - 1 : 0]});
    }
    return plot;
}

void errors_panel_show_speed(ErrorsPanel *self, const char *sentence)
{
    gtk_label_set_text(self->speed, sentence);
    gtk_widget_set_visible(GTK_WIDGET(self->speed), *sentence);
}

void errors_panel_show(ErrorsPanel *self, const MatmulResult *report)
{
    g_autoptr(GString) details = g_string_new(NULL);
    for (guint i = 0; report && i < report->details->len; i++)
        g_string_append_printf(details, "%s• %s", i ? "\n" : "", (char *)report->details->pdata[i]);
    gtk_label_set_text(self->details, details->str);
    plot_view_set_plot(self->histogram, report ? histogram_of(report) : NULL);

    g_autofree char *speed = report ? wording_speed(report) : NULL;
    errors_panel_show_speed(self, speed ? speed : "");
    gtk_widget_set_visible(self->crossover, speed != NULL);
}

static GtkLabel *add_text(GtkWidget *box, const char *text)
{
    GtkWidget *label = GTK_WIDGET(prose_new(text));
    gtk_label_set_max_width_chars(GTK_LABEL(label), 40);
    gtk_box_append(GTK_BOX(box), label);
    return GTK_LABEL(label);
}

static void errors_panel_class_init(ErrorsPanelClass *klass)
{
}

static void errors_panel_init(ErrorsPanel *self)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    self->details = add_text(box, "");
    self->histogram = plot_view_new(_("Histogram of Errors"), "errors");
    g_object_set(self->histogram, "height-request", PLOT_HEIGHT, "vexpand", TRUE, NULL);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->histogram));
    GtkLabel *unit = add_text(
        box, _("A step is one unit in the last place at the scale of an entry’s terms, "
               "ε·Σ|aᵢbᵢ|. An entry near zero is judged by that scale, not by its own size."));
    gtk_widget_set_css_classes(GTK_WIDGET(unit), (const char *[]){"caption", "dim-label", NULL});

    self->speed = add_text(box, "");
    self->crossover =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Find Where the GPU Overtakes"), "halign",
                     GTK_ALIGN_START, "action-name", "matrices.find-crossover", NULL);
    gtk_box_append(GTK_BOX(box), self->crossover);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                  GTK_POLICY_NEVER, "child", box, NULL));
    errors_panel_show(self, NULL);
}
