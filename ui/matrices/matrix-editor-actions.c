/* Whatever puts more than one typed cell into a matrix, or takes cells out: files, the clipboard
 * and fills. New numbers are read or made on the worker. */
#include "matrices/matrix-editor-private.h"

#include "base/errors.h"
#include "base/table/table-file.h"
#include "matrices/matrix-files.h"
#include "matrix/fill.h"

#include <glib/gi18n.h>
#include <locale.h>

/* A job and its result. It has a path, or a text, or else it is a fill. */
typedef struct {
    char *path, *text;
    Fill fill;
    double parameter;
    GridRange range; /* the size of a fill, or where a paste goes */
    gboolean replaces;
    Table *table;
    GPtrArray *notes;
} Arrival;

static void arrival_clear(gpointer data)
{
    Arrival *arrival = data;
    g_free(arrival->path);
    g_free(arrival->text);
    table_unref(arrival->table);
    g_ptr_array_unref(arrival->notes);
}

static void arrival_release(gpointer arrival)
{
    g_atomic_rc_box_release_full(arrival, arrival_clear);
}

static gpointer fetch(gpointer job, Progress *progress, GError **error)
{
    Arrival *arrival = job;
    GridRange range = arrival->range;
    progress_phase(progress, arrival->path || arrival->text ? _("Reading…") : _("Filling…"), 0, 1);
    if (arrival->path)
        arrival->table = table_read_file(arrival->path, arrival->notes, progress, error);
    else if (arrival->text)
        arrival->table = table_read_text(arrival->text, _("Clipboard"), arrival->notes, error);
    else
        arrival->table = fill_new(arrival->fill, range.rows, range.columns,
                                  arrival->fill == FILL_RANDOM ? FLOAT_F32 : FLOAT_F64,
                                  arrival->parameter, error);

    if (arrival->text && arrival->table && table_count(arrival->table) == 1 && !arrival->replaces) {
        g_autoptr(Table) one = arrival->table;
        arrival->table =
            fill_new(FILL_CONSTANT, range.rows, range.columns, FLOAT_F64, table_at(one, 0), error);
    }
    return arrival->table ? g_atomic_rc_box_acquire(arrival) : NULL;
}

static void take_in(MatrixEditor *self, const Arrival *arrival)
{
    g_autoptr(GError) error = NULL;
    GridRange at = {
        .row = arrival->range.row,
        .column = arrival->range.column,
        .rows = arrival->table->rows,
        .columns = arrival->table->columns,
    };
    if (arrival->replaces) {
        draft_replace(self->draft, self->which, arrival->table);
        if (self->view->has_selection)
            grid_view_select(self->view, 0, 0, FALSE);
    } else if (draft_paste(self->draft, self->which, at.row, at.column, arrival->table, &error)) {
        grid_view_select_range(self->view, at);
    }
    g_autofree char *notes = g_strjoinv(" ", (char **)arrival->notes->pdata);
    if (error)
        matrix_editor_complain(self, error);
    else if (*notes)
        matrix_editor_say(self, notes);
}

static void arrived(gpointer self, gpointer arrival, const GError *error)
{
    if (arrival) {
        take_in(self, arrival);
        arrival_release(arrival);
    } else if (!error_is_cancelled(error)) {
        matrix_editor_complain(self, error);
    }
}

static void send_for(MatrixEditor *self, Arrival arrival)
{
    static const WorkerTask task = {
        .run = fetch,
        .done = arrived,
        .free_job = arrival_release,
        .free_result = arrival_release,
    };
    arrival.notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    worker_submit(lab_page_get_worker(lab_page_of(self)), &task,
                  g_atomic_rc_box_dup(sizeof arrival, &arrival), self);
}

void matrix_editor_open_file(MatrixEditor *self, const char *path)
{
    send_for(self, (Arrival){.path = g_strdup(path), .replaces = TRUE});
}

static void on_open_chosen(GtkWidget *self, const char *path)
{
    matrix_editor_open_file(MATRIX_EDITOR(self), path);
}

static void choose_to_open(GtkWidget *widget, const char *name, GVariant *parameter)
{
    compat_choose_to_open(widget,
                          MATRIX_EDITOR(widget)->which == OPERAND_A ? _("Open A") : _("Open B"),
                          matrix_file_kinds(), on_open_chosen);
}

static void on_save_chosen(GtkWidget *widget, const char *path)
{
    MatrixEditor *self = MATRIX_EDITOR(widget);
    matrix_files_save_table(lab_page_of(self), draft_get_table(self->draft, self->which), path);
}

static void choose_to_save(GtkWidget *widget, const char *name, GVariant *parameter)
{
    gboolean is_a = MATRIX_EDITOR(widget)->which == OPERAND_A;
    compat_choose_to_save(widget, is_a ? _("Save A") : _("Save B"), is_a ? "A.csv" : "B.csv",
                          matrix_file_kinds(), on_save_chosen);
}

static void fill(GtkWidget *widget, const char *name, GVariant *parameter)
{
    static const char *const names[] = {
        [FILL_IDENTITY] = "identity", [FILL_CONSTANT] = "constant", [FILL_SEQUENCE] = "sequence",
        [FILL_RANDOM] = "random",     [FILL_HILBERT] = "hilbert",
    };
    MatrixEditor *self = MATRIX_EDITOR(widget);
    Arrival arrival = {
        .range = {.row = 0, .column = 0, .rows = self->view->rows, .columns = self->view->columns},
        .replaces = TRUE,
    };
    while (!g_str_equal(names[arrival.fill], g_variant_get_string(parameter, NULL)))
        arrival.fill++;
    gtk_spin_button_update(self->seed);
    arrival.parameter = gtk_spin_button_get_value(self->seed);
    gtk_menu_button_popdown(self->fill_button);

    Span constant = span_of(gtk_editable_get_text(self->constant));
    if (arrival.fill != FILL_CONSTANT || number_parse(constant, TRUE, &arrival.parameter)) {
        send_for(self, arrival);
        return;
    }
    g_autofree char *quoted = span_quote(constant);
    g_autoptr(GError) error = NULL;
    fail(&error, LOCKSTEP_ERROR_INPUT, _("The constant %s is not a number."), quoted);
    matrix_editor_complain(self, error);
}

static void zero(GtkWidget *widget, const char *name, GVariant *parameter)
{
    MatrixEditor *self = MATRIX_EDITOR(widget);
    send_for(self, (Arrival){.fill = FILL_CONSTANT, .range = grid_view_get_selection(self->view)});
}

static void copy(GtkWidget *widget, const char *name, GVariant *parameter)
{
    MatrixEditor *self = MATRIX_EDITOR(widget);
    if (!number_grid_copy(self->grid))
        matrix_editor_say(self,
                          _("That is too much for the clipboard. Save it to a file instead."));
    else if (g_str_equal(name, "editor.cut"))
        zero(widget, name, parameter);
}

/* A spreadsheet copies one column with no tab to show that its commas are decimal marks. */
static gboolean is_column_with_decimal_commas(const char *text)
{
    return g_str_equal(localeconv()->decimal_point, ",") && !strpbrk(text, "\t; .[{") &&
           !g_regex_match_simple(",[^\\n,]*,", text, 0, 0);
}

static void paste_text(GObject *clipboard, GAsyncResult *result, GtkWidget *widget, gboolean whole)
{
    g_autoptr(GtkWidget) held = widget;
    MatrixEditor *self = MATRIX_EDITOR(held);
    char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!gtk_widget_get_root(held) || !text) {
        if (gtk_widget_get_root(held))
            matrix_editor_say(self, _("The clipboard holds no text."));
        g_free(text);
        return;
    }
    if (is_column_with_decimal_commas(text))
        g_strdelimit(text, ",", '.');
    GridRange range = grid_view_get_selection(self->view);
    gboolean has_several = strpbrk(g_strchomp(text), "\t\n;, ") != NULL;
    gboolean covers_all = range.rows == self->view->rows && range.columns == self->view->columns;
    gboolean is_whole_matrix = range.row + range.column == 0 && strpbrk(text, "[{");
    send_for(self, (Arrival){
                       .text = text,
                       .range = range,
                       .replaces = whole || is_whole_matrix || (covers_all && has_several),
                   });
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer self)
{
    paste_text(clipboard, result, self, FALSE);
}

static void on_pasted_whole(GObject *clipboard, GAsyncResult *result, gpointer self)
{
    paste_text(clipboard, result, self, TRUE);
}

static void paste(GtkWidget *widget, const char *name, GVariant *parameter)
{
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(widget), NULL,
                                  g_str_equal(name, "editor.paste") ? on_pasted : on_pasted_whole,
                                  g_object_ref(widget));
}

void matrix_editor_install_actions(GtkWidgetClass *widget)
{
    gtk_widget_class_install_action(widget, "editor.open", NULL, choose_to_open);
    gtk_widget_class_install_action(widget, "editor.save", NULL, choose_to_save);
    gtk_widget_class_install_action(widget, "editor.fill", "s", fill);
    gtk_widget_class_install_action(widget, "editor.zero", NULL, zero);
    gtk_widget_class_install_action(widget, "editor.copy", NULL, copy);
    gtk_widget_class_install_action(widget, "editor.cut", NULL, copy);
    gtk_widget_class_install_action(widget, "editor.paste", NULL, paste);
    gtk_widget_class_install_action(widget, "editor.paste-whole", NULL, paste);
}
