/* Fills Expression's tables from a result. */
#include "precision/expression-tables.h"

#include "precision/expression/eval-report.h"
#include "precision/expression/operation.h"
#include "precision/parts.h"

#include <glib/gi18n.h>

/* The widths hold a double's digits, its 16 hexadecimal ones, and an error such as 1.23e+45. */
#define VALUE_COLUMN(heading, least)                                                               \
    {                                                                                              \
        .title = (heading), .width = (least), .expands = TRUE, .classes = { "monospace" }          \
    }
#define BITS_COLUMN                                                                                \
    {                                                                                              \
        .title = N_("Bits"), .width = 17, .align = 1, .classes = { "monospace", "dim-label" }      \
    }
#define ERROR_COLUMN                                                                               \
    {                                                                                              \
        .title = N_("ULP"), .width = 8, .align = 1, .classes = { "monospace" }                     \
    }
#define SIGN_COLUMN                                                                                \
    {                                                                                              \
        .width = 3, .align = 0.5F, .classes = { "heading" }                                        \
    }

/* Each side has three columns: value, bits and error. */
enum { RESULT_TYPE, RESULT_CPU, RESULT_SIGN = RESULT_CPU + 3, RESULT_GPU };
static const LabelColumn result_columns[] = {
    {.title = N_("Format"), .width = 12},
    VALUE_COLUMN(NULL, 20),
    BITS_COLUMN,
    ERROR_COLUMN,
    SIGN_COLUMN,
    VALUE_COLUMN(NULL, 20),
    BITS_COLUMN,
    ERROR_COLUMN,
    {0},
};

enum { STEP_LABEL, STEP_CPU, STEP_CPU_ERROR, STEP_SIGN, STEP_GPU, STEP_GPU_ERROR };
static const LabelColumn step_columns[] = {
    [STEP_LABEL] = VALUE_COLUMN(N_("Step"), 10),
    [STEP_CPU] = VALUE_COLUMN("CPU", 10),
    [STEP_CPU_ERROR] = ERROR_COLUMN,
    [STEP_SIGN] = SIGN_COLUMN,
    [STEP_GPU] = VALUE_COLUMN("GPU", 10),
    [STEP_GPU_ERROR] = ERROR_COLUMN,
    {0},
};

void results_table_set_up(LabelTable *table, GtkWidget *cpu_title, GtkWidget *gpu_title)
{
    label_table_set_up(table, _("Results"), result_columns, FALSE);
    label_table_resize(table, ROW_COUNT);
    label_table_put_title(table, RESULT_CPU, cpu_title);
    label_table_put_title(table, RESULT_GPU, gpu_title);
}

static void show_outcome(LabelTable *table, EvalRow row, guint column, const EvalOutcome *outcome,
                         const EvalOutcome *other)
{
    const NumberReading *reading = &outcome->reading;
    label_table_take(table, row, column,
                     outcome->missing
                         ? g_markup_printf_escaped(
                               "<span face='sans' alpha='60%%'><i>%s</i></span>", outcome->missing)
                         : parts_mark_value(reading));
    label_table_take(table, row, column + 1,
                     parts_mark_bits(reading->bits, other->missing ? NULL : other->reading.bits));
    label_table_set(table, row, column + 2, outcome->missing ? "" : READING_ERROR_TEXT(reading));
}

void results_table_show(LabelTable *table, const EvalResult *result)
{
    for (EvalRow row = 0; row < ROW_COUNT; row++) {
        const EvalOutcome *cpu = &result->outcomes[row][result->focus.cpu];
        const EvalOutcome *gpu = &result->outcomes[row][result->focus.gpu];
        g_autofree char *title =
            row == ROW_C && !cpu->missing
                ? g_strdup_printf("%s: %s", row_title(row), type_name(cpu->reading.type))
                : g_strdup(row_title(row));
        label_table_set(table, row, RESULT_TYPE, title);
        show_outcome(table, row, RESULT_CPU, cpu, gpu);
        show_outcome(table, row, RESULT_GPU, gpu, cpu);
        label_table_set(table, row, RESULT_SIGN, eval_outcomes_sign(cpu, gpu));
    }
    label_table_select(table, (int)result->focus.row);
}

void steps_table_set_up(LabelTable *table)
{
    label_table_set_up(table, _("Steps"), step_columns, TRUE);
}

static const char *sign_of(const EvalStep *step, gboolean sides_part)
{
    if (!step->has_gpu)
        return "";
    if (sides_part)
        return "▸≠";
    return slot_same(step->cpu.slot, step->gpu.slot) ? "=" : "≠";
}

static void show_step(LabelTable *table, guint index, const EvalStep *step, gboolean sides_part)
{
    label_table_set(table, index, STEP_LABEL, step->label);
    label_table_take(table, index, STEP_CPU, parts_mark_value(&step->cpu));
    label_table_set(table, index, STEP_CPU_ERROR, READING_ERROR_TEXT(&step->cpu));
    label_table_set(table, index, STEP_SIGN, sign_of(step, sides_part));
    label_table_take(table, index, STEP_GPU,
                     step->has_gpu ? parts_mark_value(&step->gpu) : g_strdup("–"));
    label_table_set(table, index, STEP_GPU_ERROR,
                    step->has_gpu ? READING_ERROR_TEXT(&step->gpu) : "");

    g_autofree char *tip = g_strdup_printf(
        sides_part ? _("The sides part here. Exact value: %s") : _("Exact value: %s"), step->exact);
    GtkWidget *row = label_table_get_row(table, index);
    gtk_widget_set_tooltip_text(row, tip);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, tip,
                                   -1);
    (sides_part ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(row, "parting");
}

void steps_table_show(LabelTable *table, const EvalResult *result)
{
    label_table_resize(table, result->steps->len);
    label_table_set_title(table, STEP_GPU, device_side_name(result->device));
    for (guint i = 0; i < result->steps->len; i++)
        show_step(table, i, &g_array_index(result->steps, EvalStep, i),
                  (int)i == result->first_part);
}
