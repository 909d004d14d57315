/* Passes each change of the draft to its editor, and holds the actions that change both. */
#include "matrices/operand-pair.h"

#include "matrices/matrix-editor.h"
#include "matrix/fill.h"
#include "matrix/product.h"

#include <glib/gi18n.h>

struct _OperandPair {
    GtkBox parent_instance;
    Draft *draft;
    MatrixEditor *editors[OPERAND_COUNT];
    GSimpleActionGroup *actions;
    Operand next_file;
};

G_DEFINE_FINAL_TYPE(OperandPair, operand_pair, GTK_TYPE_BOX)

GActionGroup *operand_pair_get_actions(OperandPair *self)
{
    return G_ACTION_GROUP(self->actions);
}

const Sheet *operand_pair_get_sheet(OperandPair *self, Operand which)
{
    return draft_get_sheet(self->draft, which);
}

static void enable_action(OperandPair *self, const char *name, gboolean is_enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), is_enabled);
}

static void update_history_actions(OperandPair *self)
{
    enable_action(self, "undo", draft_can_undo(self->draft));
    enable_action(self, "redo", draft_can_redo(self->draft));
}

static void on_draft_changed(gpointer data, Operand which, gboolean finished)
{
    OperandPair *self = data;
    matrix_editor_follow_draft(self->editors[which], finished);
    if (finished) {
        update_history_actions(self);
        g_signal_emit_by_name(self, "changed");
    }
}

void operand_pair_replace(OperandPair *self, const Sheet sheets[OPERAND_COUNT])
{
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        if (sheets[which].table)
            draft_replace_sheet(self->draft, which, &sheets[which]);
    if (sheets[OPERAND_A].table && sheets[OPERAND_B].table)
        draft_join_steps(self->draft);
}

void operand_pair_begin(OperandPair *self)
{
    draft_forget_history(self->draft);
    update_history_actions(self);
    gtk_widget_grab_focus(GTK_WIDGET(matrix_editor_get_grid(self->editors[OPERAND_A])));
}

void operand_pair_set_type(OperandPair *self, FloatFormat type)
{
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        matrix_editor_set_type(self->editors[which], type);
}

gboolean operand_pair_commit(OperandPair *self)
{
    gboolean a_is_in = matrix_editor_commit(self->editors[OPERAND_A]);
    return matrix_editor_commit(self->editors[OPERAND_B]) && a_is_in;
}

gboolean operand_pair_check_shapes(OperandPair *self, GError **error)
{
    gboolean fit = product_check_shapes(draft_get_table(self->draft, OPERAND_A),
                                        draft_get_table(self->draft, OPERAND_B), error);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        matrix_editor_set_mismatched(self->editors[which], !fit);
    return fit;
}

void operand_pair_highlight(OperandPair *self, gsize row, gsize column)
{
    number_grid_highlight(matrix_editor_get_grid(self->editors[OPERAND_A]), row, GRID_NONE);
    number_grid_highlight(matrix_editor_get_grid(self->editors[OPERAND_B]), GRID_NONE, column);
}

void operand_pair_choose_file(OperandPair *self)
{
    GtkWidget *a = GTK_WIDGET(self->editors[OPERAND_A]), *b = GTK_WIDGET(self->editors[OPERAND_B]);
    gtk_widget_activate_action(gtk_widget_get_focus_child(GTK_WIDGET(self)) == b ? b : a,
                               "editor.open", NULL);
}

void operand_pair_open_file(OperandPair *self, const char *path)
{
    matrix_editor_open_file(self->editors[self->next_file], path);
    self->next_file = self->next_file == OPERAND_A ? OPERAND_B : OPERAND_A;
}

static void on_editor_finished(OperandPair *self, MatrixEditor *editor)
{
    if (editor == self->editors[OPERAND_B]) {
        g_signal_emit_by_name(self, "finished");
        return;
    }
    NumberGrid *b = matrix_editor_get_grid(self->editors[OPERAND_B]);
    grid_view_select(number_grid_get_view(b), 0, 0, FALSE);
    gtk_widget_grab_focus(GTK_WIDGET(b));
}

/* Terms cancel in pairs, so there must be at least two. The last arguments are seeds. */
static gboolean fill_with_cancelling_terms(Draft *draft, GError **error)
{
    const Table *old_a = draft_get_table(draft, OPERAND_A);
    gsize m = old_a->rows, n = draft_get_table(draft, OPERAND_B)->columns;
    gsize k = MAX(old_a->columns, 2);
    g_autoptr(Table) a = fill_new(FILL_CANCELLING_A, m, k, FLOAT_F32, 1, error);
    g_autoptr(Table) b = a ? fill_new(FILL_CANCELLING_B, k, n, FLOAT_F32, 2, error) : NULL;
    if (!b)
        return FALSE;
    draft_replace(draft, OPERAND_A, a);
    draft_replace(draft, OPERAND_B, b);
    draft_join_steps(draft);
    return TRUE;
}

static gboolean resize_b_to_fit_a(Draft *draft, GError **error)
{
    return draft_resize(draft, OPERAND_B, draft_get_table(draft, OPERAND_A)->columns,
                        draft_get_table(draft, OPERAND_B)->columns, error);
}

static void change_draft(OperandPair *self, gboolean (*change)(Draft *draft, GError **error))
{
    g_autoptr(GError) error = NULL;
    if (!change(self->draft, &error))
        lab_page_show_error(lab_page_of(self), _("Could Not Change the Matrices"), error);
}

static void undo(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    change_draft(self, draft_undo);
}

static void redo(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    change_draft(self, draft_redo);
}

static void fill_cancelling(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    change_draft(self, fill_with_cancelling_terms);
}

static void match_shapes(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    change_draft(self, resize_b_to_fit_a);
}

static void operand_pair_finalize(GObject *object)
{
    OperandPair *self = OPERAND_PAIR(object);
    g_object_unref(self->actions);
    draft_free(self->draft);
    G_OBJECT_CLASS(operand_pair_parent_class)->finalize(object);
}

static void operand_pair_class_init(OperandPairClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = operand_pair_finalize;
    g_signal_new("changed", OPERAND_TYPE_PAIR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("finished", OPERAND_TYPE_PAIR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void operand_pair_init(OperandPair *self)
{
    static const GActionEntry entries[] = {
        {.name = "undo", .activate = undo},
        {.name = "redo", .activate = redo},
        {.name = "fill-cancelling", .activate = fill_cancelling},
        {.name = "match-shapes", .activate = match_shapes},
    };
    self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                    self);
    self->draft = draft_new(on_draft_changed, self);
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        self->editors[which] = matrix_editor_new(self->draft, which);
        gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->editors[which]));
        g_signal_connect_swapped(self->editors[which], "finished", G_CALLBACK(on_editor_finished),
                                 self);
    }
}
