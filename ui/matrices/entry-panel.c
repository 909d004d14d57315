#include "matrices/entry-panel.h"

#include "base/errors.h"
#include "grid/number-grid.h"
#include "matrix/entry-evidence.h"
#include "prose.h"

#include <glib/gi18n.h>

struct _EntryPanel {
    GtkBox parent_instance;
    GtkLabel *title, *explanation;
    NumberGrid *grid;
    EntryEvidence *evidence;
    FloatFormat format;
    const char *column_titles[TERM_COLUMNS];
};

G_DEFINE_FINAL_TYPE(EntryPanel, entry_panel, GTK_TYPE_BOX)

typedef struct {
    MatmulResult *report;
    gsize row, column;
} Question;

static void restyle(gpointer data, GridPlace place, GridCell *cell)
{
    EntryPanel *self = data;
    const Table *terms = self->evidence->terms;
    double value = table_get(terms, place.row, place.column);
    if (place.column == TERM_EXACT) {
        if (self->format != FLOAT_F64)
            number_format_digits(cell->text, 10, value);
        return;
    }
    number_format(cell->text, self->format, value);
    if (place.column == TERM_CPU || place.column == TERM_GPU) {
        double other = table_get(terms, place.row, place.column == TERM_CPU ? TERM_GPU : TERM_CPU);
        if (!float_same(value, other))
            grid_cell_mark_against(cell, NUMBER_TEXT(self->format, other));
        cell->dimmed = !self->evidence->reproduced[place.column - TERM_CPU];
        cell->flagged = place.row == self->evidence->first_parting;
    }
}

static void clear(EntryPanel *self, const char *explanation)
{
    number_grid_set_content(self->grid, NULL);
    g_clear_pointer(&self->evidence, entry_evidence_free);
    gtk_label_set_text(self->title, _("Term by Term"));
    gtk_label_set_text(self->explanation, explanation);
}

static gpointer work_out(gpointer job, Progress *progress, GError **error)
{
    const Question *question = job;
    return entry_evidence_new(question->report, question->row, question->column, error);
}

static void answered(gpointer owner, gpointer result, const GError *error)
{
    EntryPanel *self = owner;
    EntryEvidence *evidence = result;
    clear(self, evidence ? evidence->explanation : error->message);
    if (!evidence)
        return;
    self->evidence = evidence;
    g_autofree char *title =
        g_strdup_printf(_("Row %zu, Column %zu"), evidence->row + 1, evidence->column + 1);
    gtk_label_set_text(self->title, title);
    grid_view_set_characters(number_grid_get_view(self->grid), 0);
    number_grid_set_content(self->grid,
                            &(GridContent){evidence->terms, .column_titles = self->column_titles,
                                           .restyle = restyle, .data = self});
    number_grid_highlight(self->grid, evidence->first_parting, GRID_NONE);
}

static void question_free(gpointer question)
{
    matmul_result_unref(((Question *)question)->report);
    g_free(question);
}

void entry_panel_show(EntryPanel *self, LabPage *page, MatmulResult *report, gsize row,
                      gsize column)
{
    static const WorkerTask task = {work_out, answered, question_free,
                                    (GDestroyNotify)entry_evidence_free};
    worker_drop(lab_page_get_worker(page), &task, self);
    if (!report) {
        clear(self, _("Select an entry of the product to see how each side adds it up."));
        return;
    }
    self->format = sum_format(report->product.type);
    self->column_titles[TERM_GPU] = device_side_name(report->sides[SIDE_GPU].device);
    Question question = {matmul_result_ref(report), row, column};
    worker_submit(lab_page_get_worker(page), &task, g_memdup2(&question, sizeof question), self);
}

static void entry_panel_finalize(GObject *object)
{
    g_clear_pointer(&ENTRY_PANEL(object)->evidence, entry_evidence_free);
    G_OBJECT_CLASS(entry_panel_parent_class)->finalize(object);
}

static void entry_panel_class_init(EntryPanelClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = entry_panel_finalize;
}

static void entry_panel_init(EntryPanel *self)
{
    const char *titles[TERM_COLUMNS] = {_("Exact sum"), _("CPU"), _("GPU"), _("From A"),
                                        _("From B")};
    memcpy(self->column_titles, titles, sizeof titles);
    self->title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->title), "heading");
    self->explanation = prose_new("");
    gtk_label_set_max_width_chars(self->explanation, 40);
    self->grid = number_grid_new(NULL, _("Terms"));
    gtk_widget_add_css_class(GTK_WIDGET(self->grid), "compact");
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->title));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->explanation));
    gtk_box_append(GTK_BOX(self), number_grid_frame(self->grid));
}
