/* Every row of these menus carries the value that it stands for, so their order means nothing. */
#include "matrices/matmul-pickers.h"

#include "choice.h"
#include "config.h"
#include "lab-page.h"

#include <glib/gi18n.h>

struct _MatmulPickers {
    GtkBox parent_instance;
    GtkDropDown *type, *cpu_kernel, *kernel;
    GHashTable *obstacles; /* MatmulKernel → why it cannot run; NULL until the device has said */
    gboolean is_setting;
};

G_DEFINE_FINAL_TYPE(MatmulPickers, matmul_pickers, GTK_TYPE_BOX)

MatmulChoices matmul_pickers_get(MatmulPickers *self)
{
    return (MatmulChoices){
        .type = choice_get(self->type),
        .cpu_kernel = choice_get(self->cpu_kernel),
        .builtin = choice_get_item(self->kernel),
    };
}

void matmul_pickers_set(MatmulPickers *self, MatmulChoices choices)
{
    self->is_setting = TRUE;
    choice_set(self->type, choices.type);
    choice_set(self->cpu_kernel, choices.cpu_kernel);
    choice_set_item(self->kernel, choices.builtin);
    self->is_setting = FALSE;
}

static void on_selected(MatmulPickers *self)
{
    if (!self->is_setting)
        g_signal_emit_by_name(self, "changed");
}

/* A kernel's row has its name, and below that what it does or why it cannot run. */
static void set_up_row(MatmulPickers *self, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *note = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    gtk_widget_set_css_classes(note, (const char *[]){"caption", "dim-label", NULL});
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL));
    gtk_box_append(GTK_BOX(row), note);
    gtk_list_item_set_child(item, row);
}

/* Hovering binds a row again, so this must not replace the widgets under the pointer. */
static void bind_row(MatmulPickers *self, GtkListItem *item)
{
    GtkStringObject *name = gtk_list_item_get_item(item);
    const MatmulKernel *kernel = choice_item_of_row(name);
    const char *summary = kernel ? _(kernel->summary)
                                 : _("Paste or open a kernel, and be told what is wrong with it");
    const char *obstacle = self->obstacles ? g_hash_table_lookup(self->obstacles, kernel) : NULL;
    GtkWidget *row = gtk_list_item_get_child(item);
    g_object_set(gtk_widget_get_first_child(row), "label", gtk_string_object_get_string(name),
                 "sensitive", !obstacle, NULL);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(row)), obstacle ? obstacle : summary);
}

static void rebuild_rows(MatmulPickers *self)
{
    g_autoptr(GtkListItemFactory) rows = gtk_signal_list_item_factory_new();
    g_signal_connect_object(rows, "setup", G_CALLBACK(set_up_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(rows, "bind", G_CALLBACK(bind_row), self, G_CONNECT_SWAPPED);
    gtk_drop_down_set_list_factory(self->kernel, rows);
}

typedef struct {
    const char *device_id;
    FloatFormat type;
} ObstacleJob;

static gpointer find_obstacles(gpointer data, Progress *progress, GError **error)
{
    const ObstacleJob *job = data;
    const Device *device = device_find(job->device_id, error);
    if (!device)
        return NULL;
    GHashTable *obstacles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++) {
        g_autoptr(GError) obstacle = NULL;
        if (!matmul_kernel_check(kernel, job->type, device, &obstacle))
            g_hash_table_insert(obstacles, (gpointer)kernel, g_strdup(obstacle->message));
    }
    return obstacles;
}

static void show_obstacles(gpointer owner, gpointer obstacles, const GError *error)
{
    MatmulPickers *self = owner;
    g_clear_pointer(&self->obstacles, g_hash_table_unref);
    self->obstacles = obstacles;
    rebuild_rows(self);
}

void matmul_pickers_check_kernels(MatmulPickers *self)
{
    static const WorkerTask task = {
        .run = find_obstacles,
        .done = show_obstacles,
        .free_job = g_free,
        .free_result = (GDestroyNotify)g_hash_table_unref,
    };
    LabPage *page = lab_page_of(self);
    ObstacleJob job = {.device_id = lab_page_get_device_id(page), .type = choice_get(self->type)};
    worker_drop(lab_page_get_worker(page), &task, self);
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&job, sizeof job), self);
}

static void matmul_pickers_finalize(GObject *object)
{
    g_clear_pointer(&MATMUL_PICKERS(object)->obstacles, g_hash_table_unref);
    G_OBJECT_CLASS(matmul_pickers_parent_class)->finalize(object);
}

static void matmul_pickers_class_init(MatmulPickersClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = matmul_pickers_finalize;
    g_signal_new("changed", MATMUL_TYPE_PICKERS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/matrices/matmul-pickers.ui");
    gtk_widget_class_bind_template_child(widget, MatmulPickers, type);
    gtk_widget_class_bind_template_child(widget, MatmulPickers, cpu_kernel);
    gtk_widget_class_bind_template_child(widget, MatmulPickers, kernel);
    gtk_widget_class_bind_template_callback(widget, on_selected);
}

static void matmul_pickers_init(MatmulPickers *self)
{
    static const FloatFormat types[] = {FLOAT_F32, FLOAT_F64, FLOAT_F16, FLOAT_BF16};
    gtk_widget_init_template(GTK_WIDGET(self));
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        choice_add(self->type, float_traits(types[i])->name, types[i]);
    choice_add(self->cpu_kernel, _("by size"), CPU_AUTO);
    choice_add(self->cpu_kernel, _("plain loop"), CPU_PLAIN);
    choice_add(self->cpu_kernel, "OpenBLAS", CPU_OPENBLAS);
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++)
        choice_add_item(self->kernel, kernel->name, kernel);
    choice_add_item(self->kernel, _("your own"), NULL);
    rebuild_rows(self);
}
