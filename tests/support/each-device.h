#pragma once

#include "device/device.h"

typedef void (*DeviceTest)(const Device *device, gconstpointer data);

/* Adds `test` as PATH/emulator and as PATH/gpu:N for each card. With no card, PATH/gpu reports
 * itself skipped. */
void test_on_each_device(const char *path, DeviceTest test, gconstpointer data);
