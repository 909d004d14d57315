/* Keeps the grid, the size and the line of messages in step with the draft. Typing and the menus
 * have files of their own. */
#include "matrices/matrix-editor-private.h"

#include "compat.h"
#include "config.h"
#include "prose.h"

#include <glib/gi18n.h>

/* A cell shows no more than this unless the type keeps more; editing it shows every digit. */
#define LONGEST_NARROW_TEXT 12
#define NARROW_DIGITS 8

G_DEFINE_FINAL_TYPE(MatrixEditor, matrix_editor, GTK_TYPE_BOX)

NumberGrid *matrix_editor_get_grid(MatrixEditor *self)
{
    return self->grid;
}

static void show_message(MatrixEditor *self, const char *message, const char *css_class)
{
    gtk_label_set_text(self->message, message);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->message), *message ? message : NULL);
    gtk_widget_set_css_classes(GTK_WIDGET(self->message),
                               (const char *[]){"caption", css_class, NULL});
}

static char *describe_cursor(MatrixEditor *self)
{
    GridPlace at = self->view->cursor;
    if (!self->view->has_selection ||
        draft_is_exact(self->draft, self->which, at.row, at.column, self->type))
        return g_strdup("");
    char buffer[NUMBER_BUFFER_SIZE];
    double held = float_round(
        self->type, table_get(draft_get_table(self->draft, self->which), at.row, at.column));
    return g_strdup_printf(_("%s cannot hold %s exactly, and keeps %s."),
                           float_traits(self->type)->name,
                           draft_get_text(self->draft, self->which, at.row, at.column, buffer),
                           NUMBER_DIGITS(self->type == FLOAT_F64 ? 21 : 12, held));
}

void matrix_editor_say(MatrixEditor *self, const char *message)
{
    g_autofree char *text = message ? g_strdup(message) : describe_cursor(self);
    show_message(self, text, "dim-label");
}

void matrix_editor_complain(MatrixEditor *self, const GError *error)
{
    show_message(self, error->message, "error");
}

static void restyle(gpointer data, GridPlace place, GridCell *cell)
{
    MatrixEditor *self = data;
    const char *text =
        draft_get_text(self->draft, self->which, place.row, place.column, cell->text);
    double value = table_get(draft_get_table(self->draft, self->which), place.row, place.column);
    if (strlen(text) > (self->type == FLOAT_F64 ? 24 : LONGEST_NARROW_TEXT))
        number_format_digits(cell->text, self->type == FLOAT_F64 ? 17 : NARROW_DIGITS, value);
    else if (text != cell->text)
        g_strlcpy(cell->text, text, sizeof cell->text);
    cell->flagged = !draft_is_exact(self->draft, self->which, place.row, place.column, self->type);
}

void matrix_editor_follow_draft(MatrixEditor *self, gboolean finished)
{
    if (!finished) {
        matrix_editor_stop_editing(self);
        number_grid_set_content(self->grid, NULL);
        return;
    }
    Table *table = draft_get_table(self->draft, self->which);
    if (self->view->cursor.row >= table->rows || self->view->cursor.column >= table->columns) {
        grid_view_set_size(self->view, table->rows, table->columns);
        grid_view_select(self->view, 0, 0, FALSE);
    }
    grid_view_set_characters(self->view, 0);
    number_grid_set_content(self->grid,
                            &(GridContent){.table = table, .restyle = restyle, .data = self});
    self->showing_size = TRUE;
    gtk_spin_button_set_value(self->rows, (double)table->rows);
    gtk_spin_button_set_value(self->columns, (double)table->columns);
    self->showing_size = FALSE;
    matrix_editor_say(self, NULL);
}

void matrix_editor_set_type(MatrixEditor *self, FloatFormat type)
{
    self->type = type;
    matrix_editor_follow_draft(self, TRUE);
}

void matrix_editor_set_mismatched(MatrixEditor *self, gboolean mismatched)
{
    GtkWidget *size = GTK_WIDGET(self->which == OPERAND_A ? self->columns : self->rows);
    (mismatched ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(size, "error");
}

static void on_size_changed(MatrixEditor *self)
{
    g_autoptr(GError) error = NULL;
    if (self->showing_size ||
        draft_resize(self->draft, self->which, gtk_spin_button_get_value_as_int(self->rows),
                     gtk_spin_button_get_value_as_int(self->columns), &error))
        return;
    matrix_editor_follow_draft(self, TRUE);
    matrix_editor_complain(self, error);
}

static void on_constant_entered(GtkWidget *self)
{
    gtk_widget_activate_action(self, "editor.fill", "s", "constant");
}

static void on_selected(MatrixEditor *self)
{
    if (!self->editing)
        matrix_editor_say(self, NULL);
}

static void on_file_dropped(GtkWidget *self, const char *path)
{
    matrix_editor_open_file(MATRIX_EDITOR(self), path);
}

static void set_label(gpointer widget, char *label)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    gtk_widget_set_tooltip_text(widget, label);
    g_free(label);
}

MatrixEditor *matrix_editor_new(Draft *draft, Operand which)
{
    MatrixEditor *self = g_object_new(MATRIX_TYPE_EDITOR, NULL);
    self->draft = draft;
    self->which = which;
    const char *name = which == OPERAND_A ? "A" : "B";
    gtk_label_set_text(self->title, name);
    set_label(self->rows, g_strdup_printf(_("Rows of %s"), name));
    set_label(self->columns, g_strdup_printf(_("Columns of %s"), name));
    set_label(self->fill_button, g_strdup_printf(_("Fill %s"), name));
    set_label(self->file_button, g_strdup_printf(_("Menu for %s"), name));
    gtk_spin_button_set_value(self->seed, which + 1);

    g_autofree char *grid_name = g_strdup_printf(_("Matrix %s"), name);
    self->grid = number_grid_new(NULL, grid_name);
    self->view = number_grid_get_view(self->grid);
    GtkWidget *frame = number_grid_frame(self->grid);
    adw_bin_set_child(self->frame, frame);
    matrix_editor_set_up_typing(self, GTK_OVERLAY(frame));
    g_signal_connect_object(self->view, "selected", G_CALLBACK(on_selected), self,
                            G_CONNECT_SWAPPED);
    compat_accept_files(GTK_WIDGET(self), GTK_WIDGET(self), on_file_dropped);
    matrix_editor_set_type(self, FLOAT_F32);
    return self;
}

static void matrix_editor_class_init(MatrixEditorClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget,
                                                RESOURCE_PREFIX "/ui/matrices/matrix-editor.ui");
    gtk_widget_class_bind_template_child(widget, MatrixEditor, title);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, message);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, rows);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, columns);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, seed);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, constant);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, fill_button);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, file_button);
    gtk_widget_class_bind_template_child(widget, MatrixEditor, frame);
    gtk_widget_class_bind_template_callback(widget, on_size_changed);
    gtk_widget_class_bind_template_callback(widget, on_constant_entered);
    matrix_editor_install_actions(widget);
    g_signal_new("finished", MATRIX_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void matrix_editor_init(MatrixEditor *self)
{
    self->tab_start = GRID_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
    prose_wrap(self->message);
}
