/* Small things that several of the four views do to their widgets. */
#pragma once

#include "precision/expression/focus.h"
#include "precision/expression/reading.h"

#include <gtk/gtk.h>

/* Its name for screen readers. */
void parts_name(GtkWidget *widget, const char *name);

/* Makes a template's label behave as one from prose_new(). */
void parts_make_prose(GtkLabel *label);

/* The format is markup, and the arguments are plain text. */
void parts_set_markup(GtkLabel *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills two drop-downs with each side's builds. */
void parts_offer_builds(GtkDropDown *cpu, GtkDropDown *gpu);

void parts_set_faulty(GtkEntry *entry, gboolean is_faulty);

/* Underlines the place of a fault in one of the two entries. NULL clears both. */
void parts_show_fault(GtkEntry *text, GtkEntry *variables, const ExpressionPlace *place);

/* Pango markup of the value with its wrong digits underlined, and of bits with those that differ
 * from `other` (or NULL) underlined. */
char *parts_mark_value(const NumberReading *reading);
char *parts_mark_bits(const char *bits, const char *other);
