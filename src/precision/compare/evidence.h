/* The parts of compare_run(). */
#pragma once

#include "precision/compare/compare.h"

/* Reads both outputs, as tables if they are tables and else as logs, and lines them up. */
gboolean pairing_read(Pairing *pairing, const CompareRequest *request, GPtrArray *notes,
                      Progress *progress, GError **error);
void pairing_clear(Pairing *pairing);

static inline guint pairing_kind(const Pairing *pairing, gsize index)
{
    return pairing->kinds ? pairing->kinds[index] : 0;
}

static inline double pairing_doubt(const Pairing *pairing, int side, gsize index, double value)
{
    return printing_doubt(&pairing->printings[side][pairing_kind(pairing, index)], value);
}

/* What a difference at this entry is measured against. */
double compare_scale(const CompareReport *report, gsize index, double first, double second);

/* Whether these two values, at this entry, are within the threshold. */
gboolean compare_agrees(const CompareReport *report, gsize index, double first, double second);

/* Looks for a pattern among the entries that are beyond the threshold. */
void structure_find(CompareReport *report);

/* The format that the data seem to have been computed in. */
FloatFormat format_guess(const Pairing *pairing);

/* Sets the report's narrower format, if one explains the differences. */
void format_find_narrower(CompareReport *report);
