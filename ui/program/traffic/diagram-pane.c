/* The menu's rows are the result's subjects, in order, so its selection is the pane's state. */
#include "program/traffic/diagram-pane.h"

#include "config.h"
#include "program/traffic/diagram-view.h"
#include "program/traffic/stepper.h"
#include "prose.h"

#include <glib/gi18n.h>

struct _DiagramPane {
    AdwBin parent_instance;
    GtkStack *states;
    GtkLabel *absence;
    GtkWidget *content, *dials;
    GtkDropDown *subjects;
    DiagramView *view;
    Stepper *main_dial, *detail_dial;

    const ProgramResult *result; /* NULL unless it has something to draw */
    Diagram diagram;
};

G_DEFINE_FINAL_TYPE(DiagramPane, diagram_pane, ADW_TYPE_BIN)

static const Subject *subject_at(DiagramPane *self, guint position)
{
    const GPtrArray *subjects = self->result ? self->result->traffic->subjects : NULL;
    return subjects && position < subjects->len ? subjects->pdata[position] : NULL;
}

static void show_diagram(DiagramPane *self)
{
    Stepper *steppers[] = {[DIAL_MAIN] = self->main_dial, [DIAL_DETAIL] = self->detail_dial};
    for (guint dial = 0; self->diagram.subject && dial < DIAL_COUNT; dial++) {
        g_autofree char *words = diagram_word_dial(&self->diagram, dial);
        gtk_widget_set_visible(self->dials, words != NULL);
        if (words)
            stepper_show(steppers[dial], words, diagram_count_positions(&self->diagram, dial));
    }
    diagram_view_show(self->view, self->diagram);
}

static void on_subject_chosen(DiagramPane *self)
{
    const Subject *subject = subject_at(self, gtk_drop_down_get_selected(self->subjects));
    self->diagram = subject ? diagram_of(self->result->traffic, subject) : (Diagram){0};
    gboolean is_buffer = subject && subject->kind == SUBJECT_WRITERS;
    stepper_name_buttons(self->main_dial, is_buffer ? _("Previous Launch") : _("Previous Warp"),
                         is_buffer ? _("Next Launch") : _("Next Warp"));
    stepper_name_buttons(self->detail_dial,
                         is_buffer ? _("Previous Entries") : _("Previous Example"),
                         is_buffer ? _("Next Entries") : _("Next Example"));
    show_diagram(self);
}

void diagram_pane_follow_line(DiagramPane *self, const char *file, guint line)
{
    if (self->diagram.subject && !subject_is_about_line(self->diagram.subject, file, line))
        gtk_drop_down_set_selected(self->subjects,
                                   subjects_choose_for_line(self->result->traffic, file, line));
}

/* The first after `position` that pictures a finding, going round; or else `position` itself. */
static guint find_next_finding(DiagramPane *self, guint position)
{
    const GPtrArray *findings = self->result->findings;
    guint first = position, own;
    gboolean has_any = FALSE, is_past = FALSE;
    for (guint i = 0; i < findings->len; i++) {
        if (!subjects_find_finding(self->result->traffic, findings->pdata[i], &own))
            continue;
        if (is_past && own != position)
            return own;
        first = has_any ? first : own;
        has_any = TRUE;
        is_past |= own == position;
    }
    return first;
}

static const char *explain_absence(const ProgramResult *result)
{
    if (!result || !result->traffic)
        return _("There are diagrams once the program has compiled and its run has ended.");
    if (result->launch_count == 0)
        return _("The program launched no kernel, so there is nothing to draw.");
    return _("No launch was counted. That needs the checks to be on, under Options, and a block "
             "that runs to its end in a short time.");
}

void diagram_pane_show(DiagramPane *self, const ProgramResult *result, const char *file, guint line)
{
    self->result = result && result->traffic && result->traffic->subjects->len > 0 ? result : NULL;
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    for (guint i = 0; subject_at(self, i); i++)
        gtk_string_list_append(names, subject_at(self, i)->name);
    gtk_drop_down_set_model(self->subjects, G_LIST_MODEL(names));
    on_subject_chosen(self);
    gtk_label_set_text(self->absence, explain_absence(result));
    gtk_stack_set_visible_child(self->states,
                                self->result ? self->content : GTK_WIDGET(self->absence));
    if (!self->result)
        return;
    guint finding = find_next_finding(self, GTK_INVALID_LIST_POSITION);
    if (finding != GTK_INVALID_LIST_POSITION)
        gtk_drop_down_set_selected(self->subjects, finding);
    else
        diagram_pane_follow_line(self, file, line);
}

void diagram_pane_focus(DiagramPane *self)
{
    if (self->result)
        diagram_view_focus(self->view);
}

void diagram_pane_choose(DiagramPane *self, guint position)
{
    if (subject_at(self, position))
        gtk_drop_down_set_selected(self->subjects, position);
    diagram_pane_focus(self);
}

void diagram_pane_choose_next_finding(DiagramPane *self)
{
    if (self->result)
        diagram_pane_choose(self,
                            find_next_finding(self, gtk_drop_down_get_selected(self->subjects)));
}

static void turn_dial(DiagramPane *self, guint dial, int direction)
{
    if (!self->diagram.subject)
        return;
    guint count = diagram_count_positions(&self->diagram, dial);
    diagram_set_dial(&self->diagram, dial, (self->diagram.dials[dial] + count + direction) % count);
    show_diagram(self);
}

static void on_stepped(DiagramPane *self, int direction, Stepper *stepper)
{
    turn_dial(self, stepper == self->main_dial ? DIAL_MAIN : DIAL_DETAIL, direction);
}

static void on_spot_activated(DiagramPane *self, const Spot *spot)
{
    if (spot->detail && diagram_set_dial(&self->diagram, DIAL_DETAIL, spot->detail)) {
        show_diagram(self);
    } else if (spot->file) {
        /* The spot goes with its diagram, and its file stays with the result. */
        const char *file = spot->file;
        guint line = spot->line;
        diagram_pane_follow_line(self, file, line);
        g_signal_emit_by_name(self, "line-activated", line, file);
        diagram_pane_focus(self);
    }
}

static void step(GtkWidget *widget, const char *action, GVariant *direction)
{
    turn_dial(DIAGRAM_PANE(widget), g_str_equal(action, "diagram.step") ? DIAL_MAIN : DIAL_DETAIL,
              g_variant_get_int32(direction));
}

static void step_subject(GtkWidget *widget, const char *action, GVariant *direction)
{
    DiagramPane *self = DIAGRAM_PANE(widget);
    diagram_pane_choose(self, gtk_drop_down_get_selected(self->subjects) +
                                  g_variant_get_int32(direction));
}

/* From a closer look to the whole, and from anything else to the counts. */
static void go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    DiagramPane *self = DIAGRAM_PANE(widget);
    const Subject *subject = self->diagram.subject;
    if (subject && subject->kind == SUBJECT_WRITERS && self->diagram.dials[DIAL_DETAIL] > 0) {
        diagram_set_dial(&self->diagram, DIAL_DETAIL, 0);
        show_diagram(self);
    } else {
        diagram_pane_choose(self, 0);
    }
}

static void export(GtkWidget *widget, const char *action, GVariant *parameter)
{
    diagram_view_export(DIAGRAM_PANE(widget)->view);
}

/* The menu's own button would be as wide as its longest row. */
static void set_up_row(GtkListItemFactory *factory, GtkListItem *row)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                    "max-width-chars", 60, NULL);
    GtkExpression *item = gtk_property_expression_new(GTK_TYPE_LIST_ITEM, NULL, "item");
    gtk_expression_bind(gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, item, "string"), label,
                        "label", row);
    gtk_list_item_set_child(row, label);
}

static void install_actions(GtkWidgetClass *widget)
{
    static const struct {
        const char *action;
        GdkModifierType modifiers;
        GtkWidgetActionActivateFunc activate;
    } steps[] = {{"diagram.step", 0, step},
                 {"diagram.step-detail", GDK_SHIFT_MASK, step},
                 {"diagram.step-subject", GDK_CONTROL_MASK, step_subject}};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        gtk_widget_class_install_action(widget, steps[i].action, "i", steps[i].activate);
        gtk_widget_class_add_binding_action(widget, GDK_KEY_Page_Up, steps[i].modifiers,
                                            steps[i].action, "i", -1);
        gtk_widget_class_add_binding_action(widget, GDK_KEY_Page_Down, steps[i].modifiers,
                                            steps[i].action, "i", 1);
    }
    gtk_widget_class_install_action(widget, "diagram.back", NULL, go_back);
    gtk_widget_class_install_action(widget, "diagram.export", NULL, export);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_BackSpace, 0, "diagram.back", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_e, GDK_CONTROL_MASK, "diagram.export",
                                        NULL);
}

static void diagram_pane_class_init(DiagramPaneClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    g_signal_new("line-activated", DIAGRAM_TYPE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
    install_actions(widget);

    g_type_ensure(DIAGRAM_TYPE_VIEW);
    g_type_ensure(STEPPER_TYPE);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX
                                                "/ui/program/traffic/diagram-pane.ui");
    gtk_widget_class_bind_template_child(widget, DiagramPane, states);
    gtk_widget_class_bind_template_child(widget, DiagramPane, absence);
    gtk_widget_class_bind_template_child(widget, DiagramPane, content);
    gtk_widget_class_bind_template_child(widget, DiagramPane, subjects);
    gtk_widget_class_bind_template_child(widget, DiagramPane, view);
    gtk_widget_class_bind_template_child(widget, DiagramPane, dials);
    gtk_widget_class_bind_template_child(widget, DiagramPane, main_dial);
    gtk_widget_class_bind_template_child(widget, DiagramPane, detail_dial);
    gtk_widget_class_bind_template_callback(widget, on_subject_chosen);
    gtk_widget_class_bind_template_callback(widget, on_spot_activated);
    gtk_widget_class_bind_template_callback(widget, on_stepped);
}

static void diagram_pane_init(DiagramPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    prose_wrap(self->absence);
    g_autoptr(GtkListItemFactory) rows = gtk_signal_list_item_factory_new();
    g_signal_connect(rows, "setup", G_CALLBACK(set_up_row), NULL);
    g_autoptr(GtkListItemFactory) usual = g_object_ref(gtk_drop_down_get_factory(self->subjects));
    gtk_drop_down_set_factory(self->subjects, rows);
    gtk_drop_down_set_list_factory(self->subjects, usual);
    diagram_pane_show(self, NULL, NULL, 0);
}
