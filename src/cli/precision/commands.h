#pragma once

#include "cli/bench.h"
#include "precision/expression/eval.h"

Status eval_command(const Command *command, char **arguments);
Status sum_command(const Command *command, char **arguments);
Status sweep_command(const Command *command, char **arguments);
Status compare_command(const Command *command, char **arguments);

gboolean sum_bench(Bench *bench, GError **error);

/* Members that several of these commands add to the JSON object being built. */
void json_reading(JsonBuilder *json, const NumberReading *reading);
void json_focus(JsonBuilder *json, EvalFocus focus);
void json_texts(JsonBuilder *json, const char *name, const GPtrArray *texts);
