#include "matrices/kernel-picker.h"

#include <glib/gi18n.h>

#define OWN_KERNEL _("your own")

struct _KernelPicker {
    AdwBin parent_instance;
    GtkDropDown *list;
    GPtrArray *obstacles; /* for each kernel, why it cannot run, or NULL */
};

G_DEFINE_FINAL_TYPE(KernelPicker, kernel_picker, ADW_TYPE_BIN)

typedef struct {
    const char *device_id;
    FloatFormat type;
} Check;

const MatmulKernel *kernel_picker_get_kernel(KernelPicker *self)
{
    const MatmulKernel *kernel = &matmul_kernels[gtk_drop_down_get_selected(self->list)];
    return kernel->name ? kernel : NULL;
}

void kernel_picker_set_kernel(KernelPicker *self, const MatmulKernel *kernel)
{
    guint last = g_list_model_get_n_items(gtk_drop_down_get_model(self->list)) - 1;
    gtk_drop_down_set_selected(self->list, kernel ? (guint)(kernel - matmul_kernels) : last);
}

static void set_up_row(KernelPicker *self, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *note = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    gtk_widget_set_css_classes(note, (const char *[]){"caption", "dim-label", NULL});
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
    gtk_box_append(GTK_BOX(row), note);
    gtk_list_item_set_child(item, row);
}

/* Hovering binds a row again, so this must not replace the widgets under the pointer. */
static void bind_row(KernelPicker *self, GtkListItem *item)
{
    guint position = gtk_list_item_get_position(item);
    const MatmulKernel *kernel = &matmul_kernels[position];
    const char *summary = kernel->name
                              ? _(kernel->summary)
                              : _("Paste or open a kernel, and be told what is wrong with it");
    const char *obstacle =
        self->obstacles && kernel->name ? self->obstacles->pdata[position] : NULL;
    GtkWidget *row = gtk_list_item_get_child(item);
    g_object_set(gtk_widget_get_first_child(row), "label", kernel->name ? kernel->name : OWN_KERNEL,
                 "sensitive", !obstacle, NULL);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(row)), obstacle ? obstacle : summary);
}

static void rebuild_rows(KernelPicker *self)
{
    g_autoptr(GtkListItemFactory) rows = gtk_signal_list_item_factory_new();
    g_signal_connect_object(rows, "setup", G_CALLBACK(set_up_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "bind", G_CALLBACK(bind_row), self, G_CONNECT_SWAPPED);
    gtk_drop_down_set_list_factory(self->list, rows);
}

static gpointer find_obstacles(gpointer job, Progress *progress, GError **error)
{
    const Check *check = job;
    const Device *device = device_find(check->device_id, error);
    GPtrArray *obstacles = device ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (const MatmulKernel *kernel = matmul_kernels; device && kernel->name; kernel++) {
        g_autoptr(GError) obstacle = NULL;
        matmul_kernel_check(kernel, check->type, device, &obstacle);
        g_ptr_array_add(obstacles, obstacle ? g_strdup(obstacle->message) : NULL);
    }
    return obstacles;
}

static void show_obstacles(gpointer owner, gpointer obstacles, const GError *error)
{
    KernelPicker *self = owner;
    g_clear_pointer(&self->obstacles, g_ptr_array_unref);
    self->obstacles = obstacles;
    rebuild_rows(self);
}

void kernel_picker_check(KernelPicker *self, LabPage *page, FloatFormat type)
{
    static const WorkerTask task = {find_obstacles, show_obstacles, g_free,
                                    (GDestroyNotify)g_ptr_array_unref};
    Check check = {lab_page_get_device_id(page), type};
    worker_drop(lab_page_get_worker(page), &task, self);
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&check, sizeof check), self);
}

static void on_selected(KernelPicker *self)
{
    g_signal_emit_by_name(self, "changed");
}

static void kernel_picker_finalize(GObject *object)
{
    g_clear_pointer(&KERNEL_PICKER(object)->obstacles, g_ptr_array_unref);
    G_OBJECT_CLASS(kernel_picker_parent_class)->finalize(object);
}

static void kernel_picker_class_init(KernelPickerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = kernel_picker_finalize;
    g_signal_new("changed", KERNEL_TYPE_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void kernel_picker_init(KernelPicker *self)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++)
        gtk_string_list_append(names, kernel->name);
    gtk_string_list_append(names, OWN_KERNEL);
    self->list = GTK_DROP_DOWN(gtk_drop_down_new(G_LIST_MODEL(names), NULL));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("GPU Kernel"), -1);
    rebuild_rows(self);
    kernel_picker_set_kernel(self, matmul_kernel_default());
    g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_selected), self);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));
}
