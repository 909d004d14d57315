/* The diagnosis of a user's kernel, for the terminal. */
#pragma once

#include "cli/json.h"
#include "matrix/diagnosis/diagnosis.h"

/* Prints what the report does not, or the verdict too where there is no report. */
void diagnosis_print(const Diagnosis *diagnosis);

/* Adds what the report does not, or the verdict too where there is no report. */
void diagnosis_add_json(JsonBuilder *json, const Diagnosis *diagnosis, const Device *device);
