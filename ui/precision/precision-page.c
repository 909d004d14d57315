#include "precision/precision-page.h"

#include "base/markdown.h"
#include "lab/fields.h"
#include "precision/compare-view.h"
#include "precision/examples.h"
#include "precision/expression-view.h"
#include "precision/parts.h"
#include "precision/sum-view.h"
#include "precision/sweep-view.h"

#include <glib/gi18n.h>

struct _PrecisionPage {
    LabPage parent_instance;
    GtkStack *views;
    GtkWidget *lesson, *lesson_text, *next;
    const Example *example;
};

G_DEFINE_FINAL_TYPE(PrecisionPage, precision_page, LAB_TYPE_PAGE)

static const struct {
    const char *name, *title;
    GType (*get_type)(void);
} views[] = {
    {"expression", N_("Expression"), expression_view_get_type},
    {"sum", N_("Sum"), sum_view_get_type},
    {"sweep", N_("Sweep"), sweep_view_get_type},
    {"compare", N_("Compare"), compare_view_get_type},
};

static PrecisionView *view_named(PrecisionPage *self, const char *name)
{
    return PRECISION_VIEW(gtk_stack_get_child_by_name(self->views, name));
}

static PrecisionView *view_in_sight(LabPage *page)
{
    return PRECISION_VIEW(gtk_stack_get_visible_child(PRECISION_PAGE(page)->views));
}

static void end_lesson(PrecisionPage *self)
{
    self->example = NULL;
    gtk_widget_set_visible(self->lesson, FALSE);
}

void precision_page_show(PrecisionPage *self, const char *view, GVariant *inputs)
{
    precision_view_set_inputs(view_named(self, view), inputs);
    gtk_stack_set_visible_child_name(self->views, view);
    end_lesson(self);
}

static void load_example(LabPage *page, const char *id)
{
    PrecisionPage *self = PRECISION_PAGE(page);
    const Example *example = precision_examples;
    while (example->id && !g_str_equal(example->id, id))
        example++;
    if (!example->id)
        return;
    g_autoptr(GVariant) inputs =
        g_variant_parse(G_VARIANT_TYPE_VARDICT, example->inputs, NULL, NULL, NULL);
    precision_page_show(self, example->view, inputs);
    self->example = example;
    gtk_label_set_text(GTK_LABEL(self->lesson_text), _(example->lesson));
    gtk_button_set_label(GTK_BUTTON(self->next), example->next ? _(example->next_label) : "");
    gtk_widget_set_visible(self->next, example->next != NULL);
    gtk_widget_set_visible(self->lesson, TRUE);
}

static void on_next(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const Example *example = PRECISION_PAGE(widget)->example;
    if (example && example->next)
        load_example(LAB_PAGE(widget), example->next);
}

static void list_examples(LabPage *page, GMenu *menu)
{
    g_autoptr(GMenu) more = g_menu_new();
    for (const Example *example = precision_examples; example->id; example++)
        if (example->title)
            lab_page_offer_example(page,
                                   example - precision_examples < EXAMPLES_IN_FRONT ? menu : more,
                                   _(example->title), example->id);
    g_menu_append_submenu(menu, _("More on Precision"), G_MENU_MODEL(more));
}

static void device_changed(LabPage *page)
{
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
        if (!g_str_equal(views[i].name, "compare"))
            precision_view_run(view_named(PRECISION_PAGE(page), views[i].name));
}

/* Expression and Sweep read no files, so from those a file goes to Compare. */
static PrecisionView *show_file_view(LabPage *page)
{
    if (!PRECISION_VIEW_GET_CLASS(view_in_sight(page))->open)
        gtk_stack_set_visible_child_name(PRECISION_PAGE(page)->views, "compare");
    end_lesson(PRECISION_PAGE(page));
    return view_in_sight(page);
}

static void open_any(LabPage *page)
{
    PrecisionView *view = show_file_view(page);
    PRECISION_VIEW_GET_CLASS(view)->open(view);
}

static void open_file(LabPage *page, const char *path)
{
    PrecisionView *view = show_file_view(page);
    PRECISION_VIEW_GET_CLASS(view)->open_file(view, path);
}

static void save(LabPage *page)
{
    PrecisionView *view = view_in_sight(page);
    if (PRECISION_VIEW_GET_CLASS(view)->save)
        PRECISION_VIEW_GET_CLASS(view)->save(view);
    else
        lab_page_toast(page, _("This view has no plot to export"));
}

static void save_state(LabPage *page, Lab *lab)
{
    PrecisionPage *self = PRECISION_PAGE(page);
    field_set_text(field_find(lab_fields, "precision/view"), lab,
                   gtk_stack_get_visible_child_name(self->views));
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
        precision_view_save(view_named(self, views[i].name), lab, views[i].name);
}

static void restore_state(LabPage *page, const Lab *lab, gboolean may_run)
{
    PrecisionPage *self = PRECISION_PAGE(page);
    const char *in_sight = field_get_text(field_find(lab_fields, "precision/view"), lab);
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        if (!lab_has_section(lab, views[i].name))
            continue;
        precision_view_restore(view_named(self, views[i].name), lab, views[i].name, may_run);
        in_sight = in_sight ? in_sight : views[i].name;
    }
    gtk_stack_set_visible_child_name(self->views, in_sight);
    end_lesson(self);
}

static gboolean write_report(LabPage *page, GString *document)
{
    markdown_heading(document, 2, _("Floating point on the CPU and the GPU"));
    return precision_view_write_report(view_in_sight(page), document);
}

static void precision_page_class_init(PrecisionPageClass *klass)
{
    static const char *const extensions[] = {"log", "out", NULL};
    static const char *const sections[] = {"precision", "expression", "sum",
                                           "sweep",     "compare",    NULL};
    static const LabShortcut shortcuts[] = {
        {N_("Go from Point to Point in a Plot"), "Left Right"},
        {N_("Go to Another Series"), "Up Down"},
        {N_("Zoom a Plot"), "plus minus 0"},
        {N_("Open a Sweep’s Point in Expression"), "Return"},
        {0},
    };
    LabPageClass *page = LAB_PAGE_CLASS(klass);
    page->device_changed = device_changed;
    page->open = open_any;
    page->open_file = open_file;
    page->save = save;
    page->extensions = extensions;
    page->list_examples = list_examples;
    page->load_example = load_example;
    page->sections = sections;
    page->write_report = write_report;
    page->save_state = save_state;
    page->restore_state = restore_state;
    page->shortcuts = shortcuts;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "precision.next", NULL, on_next);
}

static void precision_page_init(PrecisionPage *self)
{
    self->views = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        GtkWidget *view = g_object_new(views[i].get_type(), NULL);
        gtk_stack_add_titled(self->views, view, views[i].name, _(views[i].title));
        g_signal_connect_object(view, "edited", G_CALLBACK(end_lesson), self, G_CONNECT_SWAPPED);
    }
    self->lesson_text = parts_paragraph("");
    self->next = parts_style(parts_button("", "precision.next"), "suggested-action");
    self->lesson = parts_style(ROW(12, self->lesson_text, self->next), "lesson");
    end_lesson(self);
    g_signal_connect_object(self->views, "notify::visible-child", G_CALLBACK(end_lesson), self,
                            G_CONNECT_SWAPPED);
    GtkWidget *switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->views, "hexpand",
                                       FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    adw_bin_set_child(ADW_BIN(self), parts_style(COLUMN(8, ROW(8, switcher, self->lesson),
                                                        GTK_WIDGET(self->views)),
                                                 "page precision"));
}
