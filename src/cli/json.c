#include "cli/json.h"

#include "base/number.h"
#include "cli/cli.h"

#include <math.h>

JsonBuilder *json_begin(void)
{
    return json_builder_begin_object(json_builder_new());
}

void json_print(JsonBuilder *json)
{
    g_autoptr(JsonNode) root = json_builder_get_root(json_builder_end_object(json));
    g_autofree char *text = json_to_string(root, TRUE);
    cli_print("%s\n", text);
}

static JsonBuilder *member(JsonBuilder *json, const char *name)
{
    return name ? json_builder_set_member_name(json, name) : json;
}

void json_text(JsonBuilder *json, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_builder_add_string_value(member(json, name), valid);
    else
        json_builder_add_null_value(member(json, name));
}

void json_count(JsonBuilder *json, const char *name, guint64 count)
{
    if (count <= G_MAXINT64)
        json_builder_add_int_value(member(json, name), (gint64)count);
    else
        json_number(json, name, (double)count);
}

void json_flag(JsonBuilder *json, const char *name, gboolean flag)
{
    json_builder_add_boolean_value(member(json, name), flag);
}

void json_number(JsonBuilder *json, const char *name, double number)
{
    if (isfinite(number))
        json_builder_add_double_value(member(json, name), number);
    else
        json_text(json, name, NUMBER_TEXT(FLOAT_F64, number));
}

void json_object(JsonBuilder *json, const char *name)
{
    json_builder_begin_object(member(json, name));
}

void json_array(JsonBuilder *json, const char *name)
{
    json_builder_begin_array(member(json, name));
}

void json_device(JsonBuilder *json, const Device *device)
{
    json_text(json, "device", device->name);
    json_text(json, "device_id", device->id);
    json_flag(json, "emulated", device->kind == DEVICE_EMULATOR);
}
