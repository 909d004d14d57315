/* The choice of device, for the whole window. */
#pragma once

#include "device/device.h"

#include <adwaita.h>

/* The header bar's device button. It starts CUDA on a thread of its own, and says why there is no
 * GPU when there is none. "changed" carries whether the user, not the search, made the choice. */
#define DEVICE_TYPE_PICKER (device_picker_get_type())
G_DECLARE_FINAL_TYPE(DevicePicker, device_picker, DEVICE, PICKER, AdwBin)

/* NULL until the search has ended. */
const Device *device_picker_get_device(DevicePicker *self);
