/* A matrix report for the terminal. */
#pragma once

#include "cli/json.h"
#include "matrix/entry-evidence.h"

/* A result with more rows or columns than this is only summarised. */
#define LARGEST_PRINTED_SIDE 16

/* `evidence` may be NULL. */
void report_print(const MatmulResult *report, const EntryEvidence *evidence);

/* Adds the report's members to the object being built. */
void report_add_json(JsonBuilder *json, const MatmulResult *report, const EntryEvidence *evidence);

/* How many terms of an entry are shown, and from which on: those round the first parting. */
static inline gsize report_shown_terms(const EntryEvidence *evidence, gsize most, gsize *first)
{
    gsize count = MIN(evidence->terms->rows, most);
    gsize centre = evidence->first_parting == NO_TERM ? 0 : evidence->first_parting;
    *first = MIN(centre - MIN(centre, most / 2), evidence->terms->rows - count);
    return count;
}
