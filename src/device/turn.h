/* Private to this folder: queues take turns at a device, so that timed work has it to itself. */
#pragma once

#include "base/progress.h"
#include "device/device.h"

/* Waits until everyone who asked earlier has had the device. Fails only if cancelled. */
gboolean turn_take(const Device *device, Progress *progress, GError **error);
void turn_give_back(const Device *device);
