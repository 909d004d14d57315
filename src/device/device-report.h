/* What every lab's report says about devices, and the report of a run that failed. */
#pragma once

#include "device/device.h"
#include "report/report.h"

/* For programs: "device" (its name), "device_id" and "emulated". */
void report_add_device(ReportPart *parent, const Device *device);

/* For a forum, as the last section of the Markdown: the device, driver, CPU, system and version.
 * `device` is NULL if none took part. */
void report_add_setup(Report *report, const Device *device);

/* For programs: the object "error", with `kind` and `message`, and for a device fault its `code`,
 * `advice` and `details`. */
void report_add_error(ReportPart *parent, const GError *error);

/* A whole report that says only why there is no result. */
Report *report_of_failure(const GError *error);
