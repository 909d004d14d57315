#include "cli/precision/commands.h"
#include "precision/expression/operation.h"

void json_reading(JsonBuilder *json, const NumberReading *reading)
{
    json_text(json, "value", reading->slot.undefined ? NULL : reading->text);
    json_text(json, "bits", *reading->bits && !reading->slot.undefined ? reading->bits : NULL);
    json_text(json, "result_type", type_name(reading->type));
    if (!isnan(reading->error)) {
        json_number(json, "error_ulp", reading->error);
        json_count(json, "right_digits", reading->right_digits);
    }
}

void json_focus(JsonBuilder *json, EvalFocus focus)
{
    json_text(json, "type", row_name(focus.row));
    json_text(json, "cpu_build", build_name(focus.cpu));
    json_text(json, "gpu_build", build_name(focus.gpu));
}

void json_texts(JsonBuilder *json, const char *name, const GPtrArray *texts)
{
    json_array(json, name);
    for (guint i = 0; i < texts->len; i++)
        json_text(json, NULL, texts->pdata[i]);
    json_builder_end_array(json);
}
