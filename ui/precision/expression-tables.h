/* Expression's two tables: the result in every format, and the steps of the one in focus. */
#pragma once

#include "precision/expression/eval.h"
#include "precision/label-table.h"

/* The two widgets head the sides' columns. Row i of the table is EvalRow i. */
void results_table_set_up(LabelTable *table, GtkWidget *cpu_title, GtkWidget *gpu_title);
void results_table_show(LabelTable *table, const EvalResult *result);

/* Row i of the table is step i. */
void steps_table_set_up(LabelTable *table);
void steps_table_show(LabelTable *table, const EvalResult *result);
