/* Each item is a bare object that carries its event. Making rows is slow, so the list has its model
 * only from when it is first looked at. */
#include "program/event-list.h"

#include "base/text.h"
#include "config.h"
#include "program/event-row.h"

#include <glib/gi18n.h>

#define EVENT_KEY "event"

struct _EventList {
    GtkBox parent_instance;
    GtkListView *list;
    GtkLabel *totals;
    GListStore *items;
    const ProgramResult *result;
};

G_DEFINE_FINAL_TYPE(EventList, event_list, GTK_TYPE_BOX)

static void attach_model(EventList *self)
{
    if (gtk_list_view_get_model(self->list) || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(g_object_ref(G_LIST_MODEL(self->items)));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
}

void event_list_clear(EventList *self)
{
    gtk_list_view_set_model(self->list, NULL);
    g_list_store_remove_all(self->items);
    gtk_label_set_text(self->totals, "");
    self->result = NULL;
}

void event_list_add(EventList *self, const GPtrArray *events)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < events->len; i++) {
        GObject *item = g_object_new(G_TYPE_OBJECT, NULL);
        g_object_set_data_full(item, EVENT_KEY, program_event_copy(events->pdata[i]),
                               (GDestroyNotify)program_event_free);
        g_ptr_array_add(items, item);
    }
    if (items->len > 0)
        g_list_store_splice(self->items, g_list_model_get_n_items(G_LIST_MODEL(self->items)), 0,
                            items->pdata, items->len);
    attach_model(self);
}

static char *describe_totals(const ProgramResult *result)
{
    g_autofree char *launch_count = text_count(result->launch_count),
                    *copy_count = text_count(result->copy_count);
    g_autofree char *launches =
        g_strdup_printf(ngettext("%s launch", "%s launches", result->launch_count), launch_count);
    g_autofree char *copies = g_strdup_printf(
        ngettext("%s copy or fill", "%s copies or fills", result->copy_count), copy_count);
    gboolean is_partial = result->launch_count + result->copy_count > result->events->len;
    return g_strjoin(" · ", launches, copies, is_partial ? _("not all are listed") : NULL, NULL);
}

void event_list_finish(EventList *self, const ProgramResult *result)
{
    event_list_clear(self);
    self->result = result;
    event_list_add(self, result->events);
    g_autofree char *totals = describe_totals(result);
    gtk_label_set_text(self->totals, totals);
}

static void set_up_row(EventList *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(EVENT_TYPE_ROW, NULL));
}

static void bind_row(EventList *self, GtkListItem *item)
{
    const ProgramEvent *event = g_object_get_data(gtk_list_item_get_item(item), EVENT_KEY);
    event_row_show(EVENT_ROW(gtk_list_item_get_child(item)), event, self->result);
    gtk_list_item_set_activatable(item, event->line > 0);
}

static void on_activated(EventList *self, guint position)
{
    g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(self->items), position);
    const ProgramEvent *event = g_object_get_data(item, EVENT_KEY);
    g_signal_emit_by_name(self, "line-activated", event->line, event->file);
}

static void event_list_finalize(GObject *object)
{
    g_object_unref(EVENT_LIST(object)->items);
    G_OBJECT_CLASS(event_list_parent_class)->finalize(object);
}

static void event_list_class_init(EventListClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = event_list_finalize;
    g_signal_new("line-activated", EVENT_TYPE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/program/event-list.ui");
    gtk_widget_class_bind_template_child(widget, EventList, list);
    gtk_widget_class_bind_template_child(widget, EventList, totals);
    gtk_widget_class_bind_template_callback(widget, on_activated);
}

static void event_list_init(EventList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->items = g_list_store_new(G_TYPE_OBJECT);
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_row), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_row), self);
    gtk_list_view_set_factory(self->list, factory);
    g_signal_connect(self, "map", G_CALLBACK(attach_model), NULL);
}
