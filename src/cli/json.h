/* Short forms for building --json output. Each adds a member to the object being built. */
#pragma once

#include "base/float-format.h"
#include "device/device.h"

#include <json-glib/json-glib.h>

/* A builder with its top-level object open, which json_print() closes. */
JsonBuilder *json_begin(void);
void json_print(JsonBuilder *json);

/* A NULL `name` adds an element to the array being built instead. */
void json_text(JsonBuilder *json, const char *name, const char *text);
void json_count(JsonBuilder *json, const char *name, guint64 count);
void json_flag(JsonBuilder *json, const char *name, gboolean flag);

/* JSON has no infinity or NaN, so those become the strings "inf", "-inf" and "nan". */
void json_number(JsonBuilder *json, const char *name, double number);

/* Close these with json_builder_end_object() and json_builder_end_array(). */
void json_object(JsonBuilder *json, const char *name);
void json_array(JsonBuilder *json, const char *name);

/* "device" (its name), "device_id" and "emulated". */
void json_device(JsonBuilder *json, const Device *device);
