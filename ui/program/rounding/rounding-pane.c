/* A column of sections, which is built anew for each result. */
#include "program/rounding/rounding-pane.h"

#include "exercise/fixes.h"
#include "lab-window.h"
#include "program/rounding/rounding-parts.h"
#include "prose.h"

#include <glib/gi18n.h>

#define MOST_LINES 12

struct _RoundingPane {
    AdwBin parent_instance;
    GtkScrolledWindow *scroller;
    const ProgramResult *result;
};

G_DEFINE_FINAL_TYPE(RoundingPane, rounding_pane, ADW_TYPE_BIN)

static GtkWidget *add_words(GtkBox *column, const char *text, const char *class)
{
    GtkWidget *label = GTK_WIDGET(prose_new(""));
    prose_set_text(GTK_LABEL(label), text);
    if (class)
        gtk_widget_add_css_class(label, class);
    gtk_box_append(column, label);
    return label;
}

static void add_heading(GtkBox *column, const char *text)
{
    gtk_widget_add_css_class(add_words(column, text, "heading"), "section");
}

static void add_sentences(GtkBox *column, const char *heading, const GPtrArray *sentences,
                          const char *class)
{
    if (sentences->len > 0)
        add_heading(column, heading);
    for (guint i = 0; i < sentences->len; i++)
        add_words(column, sentences->pdata[i], class);
}

static void add_advice(GtkBox *column, const GPtrArray *advice)
{
    if (advice->len == 0)
        return;
    GtkBox *part = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4,
                                "margin-top", 8, NULL);
    add_sentences(part, _("To make the sides match"), advice, "fix");
    gtk_box_append(column, fixes_mark(part));
}

static void on_row_activated(RoundingPane *self, GtkListBoxRow *row)
{
    const RoundingLine *line =
        self->result->rounding->lines->pdata[gtk_list_box_row_get_index(row)];
    g_signal_emit_by_name(self, "line-activated", line->line, line->file);
}

static void add_errors(RoundingPane *self, GtkBox *column, const Rounding *rounding)
{
    if (rounding->results->len > 0)
        add_heading(column, _("Rounding in what came back from the GPU"));
    for (guint i = 0; i < rounding->results->len; i++)
        add_words(column, ((const RoundingResult *)rounding->results->pdata[i])->words, NULL);
    if (rounding->lines->len == 0)
        return;
    add_heading(column, _("Where the GPU’s rounding error comes from"));
    GtkListBox *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    for (guint i = 0; i < MIN(rounding->lines->len, MOST_LINES); i++)
        gtk_list_box_append(list, rounding_line_row_new(self->result, i));
    g_signal_connect_swapped(list, "row-activated", G_CALLBACK(on_row_activated), self);
    gtk_box_append(column, GTK_WIDGET(list));
}

static void add_study(RoundingPane *self, GtkBox *column, const Rounding *rounding)
{
    if (rounding->rows->len > 0) {
        add_heading(column, _("The two sides"));
        add_words(column, rounding->sides, NULL);
        gtk_box_append(column, rounding_table_new(rounding));
    }
    add_advice(column, rounding->advice);
    add_errors(self, column, rounding);
    GtkWidget *growth = rounding_growth_new(rounding);
    if (growth)
        gtk_box_append(column, growth);
    if (rounding->experiments->len > 0)
        add_heading(column, _("Experiments"));
    for (guint i = 0; i < rounding->experiments->len; i++) {
        const RoundingExperiment *experiment = rounding->experiments->pdata[i];
        add_words(column, experiment->words,
                  experiment->effect >= EFFECT_NOT_MADE ? "dim-label" : NULL);
    }
    if (rounding->rows->len == 0 && rounding->sides) {
        add_heading(column, _("The two sides"));
        add_words(column, rounding->sides, NULL);
    }
    add_sentences(column, _("About the rounding"), rounding->notes, NULL);
}

static void add_offer(GtkBox *column)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", _("Study the Rounding"), "action-name",
                     "program.study-rounding", "halign", GTK_ALIGN_START, "margin-top", 6, NULL);
    gtk_box_append(column, button);
}

void rounding_pane_show(RoundingPane *self, const ProgramResult *result)
{
    const Rounding *rounding = result ? result->rounding : NULL;
    GtkBox *column =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(column), "study");
    self->result = result;
    if (rounding)
        add_study(self, column, rounding);
    else if (result && result->ending == PROGRAM_ENDED)
        add_words(column,
                  _("Lockstep can run the program again and follow every rounding. That shows how "
                    "far each "
                    "result is from exact arithmetic, and which lines put the error there."),
                  NULL);
    else
        add_words(column, _("Rounding can be studied once the program has run to its end."),
                  "dim-label");
    if (result && result->ending == PROGRAM_ENDED && !(rounding && rounding->has_shadows))
        add_offer(column);
    gtk_scrolled_window_set_child(self->scroller, GTK_WIDGET(column));
    gtk_viewport_set_scroll_to_focus(GTK_VIEWPORT(gtk_scrolled_window_get_child(self->scroller)),
                                     TRUE);
}

static void open_line(GtkWidget *widget, const char *action, GVariant *position)
{
    const ProgramResult *result = ROUNDING_PANE(widget)->result;
    guint index = g_variant_get_uint32(position);
    if (!result || !result->rounding || index >= result->rounding->lines->len)
        return;
    const RoundingLine *line = result->rounding->lines->pdata[index];
    g_autoptr(Lab) lab = lab_new();
    lab->precision.expression = (ExpressionInputs){
        .expression = g_strdup(line->expression),
        .variables = g_strdup(line->variables),
        .row = {.is_given = TRUE, .value = line->is_double ? ROW_F64 : ROW_F32},
    };
    lab_window_show_in_tab(LAB_WINDOW(gtk_widget_get_root(widget)), TAB_PRECISION, lab,
                           _("The line replaced your expression"));
}

/* The wrong digits have the style's own red. */
static void on_style_changed(RoundingPane *self)
{
    if (self->result && self->result->rounding)
        rounding_pane_show(self, self->result);
}

static void rounding_pane_class_init(RoundingPaneClass *klass)
{
    g_signal_new("line-activated", ROUNDING_TYPE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "rounding.open-line", "u", open_line);
}

static void rounding_pane_init(RoundingPane *self)
{
    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                  "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->scroller), "pane");
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->scroller));
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(on_style_changed), self, G_CONNECT_SWAPPED);
}
