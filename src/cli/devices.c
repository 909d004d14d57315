#include "cli/commands.h"

#include "cli/json.h"

#include <glib/gi18n.h>

static void print_as_json(void)
{
    g_autoptr(JsonBuilder) json = json_begin();
    json_array(json, "devices");
    for (const Device *const *each = device_list(); *each; each++) {
        const Device *device = *each;
        json_object(json, NULL);
        json_text(json, "id", device->id);
        json_text(json, "name", device->name);
        json_flag(json, "emulated", device->kind == DEVICE_EMULATOR);
        json_count(json, "memory_bytes", device->memory);
        json_count(json, "processors", device->multiprocessors);
        if (device->kind == DEVICE_GPU) {
            json_count(json, "compute_capability", device->capability);
            json_text(json, "driver", device->driver);
            json_flag(json, "watchdog", device->has_watchdog);
        }
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
    json_text(json, "no_gpu_reason", device_no_gpu_reason());
    json_print(json);
}

static void print_as_text(void)
{
    for (const Device *const *each = device_list(); *each; each++) {
        g_autofree char *description = device_describe(*each);
        cli_print("%-9s %s\n%9s %s\n", (*each)->id, (*each)->name, "", description);
    }
    if (device_no_gpu_reason())
        cli_print("\n%s\n", device_no_gpu_reason());
}

Status devices_command(const Command *command, char **arguments)
{
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    if (!invocation_parse(&invocation, command, arguments, NULL, 0, 0, &error) ||
        !device_find(invocation.device, &error))
        return cli_fail(error);
    if (invocation.json)
        print_as_json();
    else
        print_as_text();
    return STATUS_DONE;
}
