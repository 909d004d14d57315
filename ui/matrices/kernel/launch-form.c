#include "matrices/kernel/launch-form.h"

#include "base/text.h"
#include "prose.h"

#include <glib/gi18n.h>

struct _LaunchForm {
    AdwBin parent_instance;
    GtkEntry *entries[SETTING_COUNT];
    GtkLabel *host_line, *sentence, *binding, *kernels;
    gboolean is_setting;
};

G_DEFINE_FINAL_TYPE(LaunchForm, launch_form, ADW_TYPE_BIN)

static const struct {
    const char *title, *hint;
    int row, column, width;
} fields[] = {
    [SETTING_BLOCK] = {N_("Block"), N_("Threads in a block, such as 16x16"), 0, 0, 1},
    [SETTING_GRID] = {N_("Grid"), N_("Blocks in the grid"), 0, 2, 1},
    [SETTING_ARGUMENTS] =
        {N_("Arguments"),
         N_("Values in order, or NAME=VALUE for those to change. A value is A, B, "
            "C, M, N, K, At, Bt, zeros, tile or a number."),
         3, 0, 3},
    [SETTING_FUNCTION] = {N_("Function"),
                          N_("Which of the file’s kernels to run, with any template arguments"), 5,
                          0, 3},
    [SETTING_SHARED] = {N_("Shared"), N_("Bytes of dynamic shared memory for each block"), 7, 0, 1},
    [SETTING_SECONDS] = {N_("Time Limit"), N_("Seconds until the kernel is stopped"), 7, 2, 1},
};

static const char *text_of(LaunchForm *self, KernelSetting setting)
{
    return gtk_editable_get_text(GTK_EDITABLE(self->entries[setting]));
}

static void set_text(LaunchForm *self, KernelSetting setting, const char *text)
{
    self->is_setting = TRUE;
    gtk_editable_set_text(GTK_EDITABLE(self->entries[setting]), text);
    self->is_setting = FALSE;
}

/* Takes `text`. */
static void set_note(GtkLabel *label, char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
    g_free(text);
}

/* Takes `text`. */
static void set_default(LaunchForm *self, KernelSetting setting, char *text)
{
    gtk_entry_set_placeholder_text(self->entries[setting], text ? text : _("automatic"));
    g_free(text);
}

void launch_form_reset(LaunchForm *self)
{
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        set_text(self, setting, "");
    launch_form_show(self, NULL);
}

gboolean launch_form_is_set(LaunchForm *self)
{
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        if (setting != SETTING_SECONDS && span_trim(span_of(text_of(self, setting))).length)
            return TRUE;
    return FALSE;
}

gboolean launch_form_read(LaunchForm *self, UserKernel *kernel, GError **error)
{
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        if (span_trim(span_of(text_of(self, setting))).length &&
            !user_kernel_set(kernel, setting, _(fields[setting].title), text_of(self, setting),
                             error)) {
            gtk_widget_add_css_class(GTK_WIDGET(self->entries[setting]), "error");
            return FALSE;
        }
    return TRUE;
}

static void show_launch(LaunchForm *self, const Launch *launch)
{
    set_default(self, SETTING_BLOCK, launch ? dim3_text(launch->block) : NULL);
    set_default(self, SETTING_GRID, launch ? dim3_text(launch->grid) : NULL);
    set_default(self, SETTING_SHARED,
                launch ? g_strdup_printf(_("%zu bytes"), launch->shared_bytes) : NULL);
    set_default(self, SETTING_SECONDS, g_strdup_printf(_("%d s"), USER_KERNEL_SECONDS));
}

void launch_form_show(LaunchForm *self, const Diagnosis *diagnosis)
{
    static const Diagnosis none;
    show_launch(self, diagnosis ? &diagnosis->geometry.launch : NULL);
    diagnosis = diagnosis ? diagnosis : &none;
    set_default(self, SETTING_ARGUMENTS, NULL);
    set_default(self, SETTING_FUNCTION, g_strdup(diagnosis->function));
    set_note(self->sentence, g_strdup(diagnosis->launch_sentence));
    set_note(self->binding, g_strdup(diagnosis->arguments));
    set_note(self->host_line,
             diagnosis->launch_text
                 ? g_strdup_printf(_("Line %u: %s"), diagnosis->launch_line, diagnosis->launch_text)
                 : NULL);
    g_autofree char *names = diagnosis->functions && diagnosis->functions[1]
                                 ? g_strjoinv(", ", diagnosis->functions)
                                 : NULL;
    set_note(self->kernels, names ? g_strdup_printf(_("This file’s kernels: %s"), names) : NULL);
}

void launch_form_show_builtin(LaunchForm *self, const MatmulKernel *kernel, gsize m, gsize n)
{
    launch_form_show(self, NULL);
    if (!matmul_kernel_is_single(kernel))
        return;
    Launch launch = matmul_kernel_geometry(kernel, m, n);
    show_launch(self, &launch);
    set_note(self->sentence,
             g_strdup(_("This launch covers C. Type another to see what it does.")));
}

void launch_form_save(LaunchForm *self, Lab *lab)
{
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        if (*text_of(self, setting))
            lab->matrices.own.settings[setting] = g_strdup(text_of(self, setting));
}

void launch_form_restore(LaunchForm *self, const Lab *lab)
{
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        if (lab->matrices.own.settings[setting])
            set_text(self, setting, lab->matrices.own.settings[setting]);
}

static void on_changed(LaunchForm *self, GtkWidget *entry)
{
    gtk_widget_remove_css_class(entry, "error");
    if (!self->is_setting)
        g_signal_emit_by_name(self, "changed");
}

static void on_activate(GtkWidget *entry)
{
    gtk_widget_activate_action(entry, "matrices.multiply", NULL);
}

static void add_field(LaunchForm *self, GtkGrid *grid, KernelSetting setting)
{
    GtkWidget *title =
        g_object_new(GTK_TYPE_LABEL, "label", _(fields[setting].title), "xalign", 1.0, NULL);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "hexpand", TRUE, "width-chars", 6, "max-width-chars", 6,
                     "tooltip-text", _(fields[setting].hint), NULL);
    gtk_widget_add_css_class(title, "dim-label");
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(fields[setting].title), -1);
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect(entry, "activate", G_CALLBACK(on_activate), NULL);
    gtk_grid_attach(grid, title, fields[setting].column, fields[setting].row, 1, 1);
    gtk_grid_attach(grid, entry, fields[setting].column + 1, fields[setting].row,
                    fields[setting].width, 1);
    self->entries[setting] = GTK_ENTRY(entry);
}

static GtkLabel *add_note(GtkGrid *grid, int row, gboolean is_code)
{
    GtkWidget *label = GTK_WIDGET(prose_new(""));
    gtk_widget_set_css_classes(label,
                               (const char *[]){"caption", is_code ? "monospace" : NULL, NULL});
    gtk_grid_attach(grid, label, 1, row, 3, 1);
    return GTK_LABEL(label);
}

static void launch_form_class_init(LaunchFormClass *klass)
{
    g_signal_new("changed", LAUNCH_TYPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void launch_form_init(LaunchForm *self)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 8, "valign",
                                 GTK_ALIGN_START, NULL);
    for (KernelSetting setting = 0; setting < SETTING_COUNT; setting++)
        add_field(self, grid, setting);
    self->host_line = add_note(grid, 1, TRUE);
    self->sentence = add_note(grid, 2, FALSE);
    self->binding = add_note(grid, 4, TRUE);
    self->kernels = add_note(grid, 6, FALSE);
    launch_form_show(self, NULL);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", grid,
                                                  "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
