#include "precision/precision-view.h"

#include "base/errors.h"
#include "base/markdown.h"
#include "device/fault.h"
#include "lab/fields.h"

#include <glib/gi18n.h>

#define TYPING_PAUSE_MS 350

typedef struct {
    const char *key, *property;
    GObject *object;
    GVariant *usual;
} Input;

typedef struct {
    VerdictBanner *banner;
    GtkWidget *evidence;
    GArray *inputs;
    const WorkerTask *task;
    guint pause;
    gboolean is_due, is_setting;
    gboolean has_outcome; /* the banner shows a verdict or an error */
} PrecisionViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(PrecisionView, precision_view, ADW_TYPE_BIN)

static guint edited_signal;

static PrecisionViewPrivate *private_of(PrecisionView *self)
{
    return precision_view_get_instance_private(self);
}

LabPage *precision_view_get_page(PrecisionView *self)
{
    return LAB_PAGE(gtk_widget_get_ancestor(GTK_WIDGET(self), LAB_TYPE_PAGE));
}

VerdictBanner *precision_view_get_banner(PrecisionView *self)
{
    return private_of(self)->banner;
}

static void drop_job(PrecisionView *self)
{
    if (private_of(self)->task)
        worker_drop(lab_page_get_worker(precision_view_get_page(self)), private_of(self)->task,
                    self);
}

void precision_view_run(PrecisionView *self)
{
    PrecisionViewPrivate *view = private_of(self);
    g_clear_handle_id(&view->pause, g_source_remove);
    drop_job(self);
    view->is_due = !gtk_widget_get_mapped(GTK_WIDGET(self));
    if (!view->is_due)
        PRECISION_VIEW_GET_CLASS(self)->run(self);
}

void precision_view_submit(PrecisionView *self, const WorkerTask *task, gpointer job)
{
    drop_job(self);
    private_of(self)->task = task;
    private_of(self)->has_outcome = FALSE;
    gtk_widget_add_css_class(private_of(self)->evidence, "stale");
    gtk_widget_add_css_class(GTK_WIDGET(private_of(self)->banner), "stale");
    worker_submit(lab_page_get_worker(precision_view_get_page(self)), task, job, self);
}

void precision_view_show_verdict(PrecisionView *self, Tone tone, const char *sentence,
                                 const char *detail)
{
    private_of(self)->has_outcome = TRUE;
    verdict_banner_show(private_of(self)->banner, tone, sentence, detail);
    verdict_banner_set_action(private_of(self)->banner, NULL, NULL);
    gtk_widget_remove_css_class(private_of(self)->evidence, "stale");
}

void precision_view_show_prompt(PrecisionView *self, const char *sentence)
{
    precision_view_show_verdict(self, TONE_NEUTRAL, sentence, NULL);
    private_of(self)->has_outcome = FALSE;
    gtk_widget_add_css_class(private_of(self)->evidence, "stale");
}

void precision_view_show_error(PrecisionView *self, const char *doing, const GError *error)
{
    gboolean cancelled = error_is_cancelled(error);
    precision_view_show_verdict(self, cancelled ? TONE_NEUTRAL : TONE_BAD,
                                cancelled ? _("Cancelled") : error->message, NULL);
    private_of(self)->has_outcome = !cancelled;
    gtk_widget_add_css_class(private_of(self)->evidence, "stale");
    if (cancelled || fault_of(error))
        verdict_banner_set_action(private_of(self)->banner, _("Run Again"), "view.run");
    if (fault_of(error))
        lab_page_show_error(precision_view_get_page(self), doing, error);
}

static void on_pause(gpointer self)
{
    private_of(self)->pause = 0;
    precision_view_run(self);
}

static void on_input_changed(PrecisionView *self, GParamSpec *property)
{
    PrecisionViewPrivate *view = private_of(self);
    if (view->is_setting || !precision_view_get_page(self))
        return;
    gboolean is_typed = property->value_type == G_TYPE_STRING;
    g_clear_handle_id(&view->pause, g_source_remove);
    view->pause = g_timeout_add_once(is_typed ? TYPING_PAUSE_MS : 0, on_pause, self);
    if (is_typed)
        g_signal_emit(self, edited_signal, 0);
}

/* Inputs are text or a choice. */
static GVariant *read_input(const Input *input)
{
    g_auto(GValue) value = G_VALUE_INIT;
    g_object_get_property(input->object, input->property, &value);
    return g_dbus_gvalue_to_gvariant(&value, G_VALUE_HOLDS_STRING(&value) ? G_VARIANT_TYPE_STRING
                                                                          : G_VARIANT_TYPE_UINT32);
}

static void input_clear(gpointer input)
{
    g_variant_unref(((Input *)input)->usual);
}

void precision_view_add_input(PrecisionView *self, const char *key, gpointer object,
                              const char *property)
{
    Input input = {key, property, object};
    input.usual = read_input(&input);
    g_array_append_val(private_of(self)->inputs, input);
    g_autofree char *signal = g_strconcat("notify::", property, NULL);
    g_signal_connect_object(object, signal, G_CALLBACK(on_input_changed), self, G_CONNECT_SWAPPED);
    if (GTK_IS_ENTRY(object))
        g_signal_connect_object(object, "activate", G_CALLBACK(precision_view_run), self,
                                G_CONNECT_SWAPPED);
}

static void take_inputs(PrecisionView *self, GVariant *inputs)
{
    PrecisionViewPrivate *view = private_of(self);
    g_autoptr(GVariant) given = g_variant_ref_sink(inputs);
    view->is_setting = TRUE;
    for (guint i = 0; i < view->inputs->len; i++) {
        const Input *input = &g_array_index(view->inputs, Input, i);
        g_autoptr(GVariant) found =
            g_variant_lookup_value(given, input->key, g_variant_get_type(input->usual));
        g_auto(GValue) value = G_VALUE_INIT;
        g_dbus_gvariant_to_gvalue(found ? found : input->usual, &value);
        /* A drop-down would take a choice that it lacks, and select nothing. */
        gboolean is_missing =
            GTK_IS_DROP_DOWN(input->object) &&
            g_value_get_uint(&value) >=
                g_list_model_get_n_items(gtk_drop_down_get_model(GTK_DROP_DOWN(input->object)));
        if (!is_missing)
            g_object_set_property(input->object, input->property, &value);
    }
    view->is_setting = FALSE;
}

void precision_view_set_inputs(PrecisionView *self, GVariant *inputs)
{
    take_inputs(self, inputs);
    precision_view_run(self);
}

static gboolean is_text(const Input *input)
{
    return g_variant_is_of_type(input->usual, G_VARIANT_TYPE_STRING);
}

void precision_view_save(PrecisionView *self, Lab *lab, const char *section)
{
    GArray *inputs = private_of(self)->inputs;
    for (guint i = 0; i < inputs->len; i++) {
        const Input *input = &g_array_index(inputs, Input, i);
        g_autofree char *key = g_strjoin("/", section, input->key, NULL);
        g_autoptr(GVariant) value = read_input(input);
        const Field *field = field_find(lab_fields, key);
        field_set_text(field, lab,
                       is_text(input) ? g_variant_get_string(value, NULL)
                                      : field_word(field, g_variant_get_uint32(value)).word);
    }
}

void precision_view_restore(PrecisionView *self, const Lab *lab, const char *section,
                            gboolean may_run)
{
    PrecisionViewPrivate *view = private_of(self);
    g_auto(GVariantDict) values = G_VARIANT_DICT_INIT(NULL);
    for (guint i = 0; i < view->inputs->len; i++) {
        const Input *input = &g_array_index(view->inputs, Input, i);
        g_autofree char *key = g_strjoin("/", section, input->key, NULL);
        const Field *field = field_find(lab_fields, key);
        const char *text = field_get_text(field, lab);
        if (text && is_text(input))
            g_variant_dict_insert(&values, input->key, "s", text);
        for (guint choice = 0; text && !is_text(input) && field_word(field, choice).word; choice++)
            if (g_str_equal(text, field_word(field, choice).word))
                g_variant_dict_insert(&values, input->key, "u", choice);
    }
    take_inputs(self, g_variant_dict_end(&values));
    if (may_run) {
        precision_view_run(self);
        return;
    }
    view->is_due = FALSE;
    precision_view_show_prompt(self, _("These inputs have not been run yet."));
    verdict_banner_set_action(view->banner, _("Run"), "view.run");
}

gboolean precision_view_write_report(PrecisionView *self, GString *document)
{
    PrecisionViewPrivate *view = private_of(self);
    if (view->pause || !view->has_outcome)
        return FALSE;
    markdown_paragraph(document, verdict_banner_get_sentence(view->banner), TRUE);
    markdown_paragraph(document, verdict_banner_get_detail(view->banner), FALSE);
    markdown_heading(document, 3, _("Inputs"));
    PRECISION_VIEW_GET_CLASS(self)->write_inputs(self, document);
    if (!gtk_widget_has_css_class(view->evidence, "stale")) {
        markdown_heading(document, 3, _("Evidence"));
        PRECISION_VIEW_GET_CLASS(self)->write_evidence(self, document);
    }
    return TRUE;
}

void precision_view_lay_out(PrecisionView *self, GtkWidget *controls, GtkWidget *evidence)
{
    PrecisionViewPrivate *view = private_of(self);
    view->banner = g_object_new(VERDICT_TYPE_BANNER, NULL);
    view->evidence = evidence;
    verdict_banner_show(view->banner, TONE_NEUTRAL, _("Working…"), NULL);
    gtk_widget_set_vexpand(evidence, TRUE);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 8));
    gtk_box_append(box, controls);
    gtk_box_append(box, GTK_WIDGET(view->banner));
    gtk_box_append(box, evidence);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}

static void precision_view_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(precision_view_parent_class)->map(widget);
    if (private_of(PRECISION_VIEW(widget))->is_due)
        precision_view_run(PRECISION_VIEW(widget));
}

static void on_run(GtkWidget *self, const char *action, GVariant *parameter)
{
    precision_view_run(PRECISION_VIEW(self));
}

static void precision_view_dispose(GObject *object)
{
    PrecisionViewPrivate *view = private_of(PRECISION_VIEW(object));
    view->is_setting = TRUE;
    g_clear_handle_id(&view->pause, g_source_remove);
    g_clear_pointer(&view->inputs, g_array_unref);
    G_OBJECT_CLASS(precision_view_parent_class)->dispose(object);
}

static void precision_view_class_init(PrecisionViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = precision_view_dispose;
    GTK_WIDGET_CLASS(klass)->map = precision_view_map;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "view.run", NULL, on_run);
    /* The user typed into an input. */
    edited_signal = g_signal_new("edited", PRECISION_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void precision_view_init(PrecisionView *self)
{
    private_of(self)->inputs = g_array_new(FALSE, FALSE, sizeof(Input));
    g_array_set_clear_func(private_of(self)->inputs, input_clear);
    private_of(self)->is_due = TRUE;
}
