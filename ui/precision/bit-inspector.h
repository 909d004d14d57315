/* One number's sign, exponent and fraction, its exact decimal and its neighbours. Each bit is a
 * button that flips it. */
#pragma once

#include "base/float-format.h"

#include <gtk/gtk.h>

/* "use" (const char *text) offers the number as part of an expression. */
#define BIT_TYPE_INSPECTOR (bit_inspector_get_type())
G_DECLARE_FINAL_TYPE(BitInspector, bit_inspector, BIT, INSPECTOR, GtkBox)

/* `title` says what the number is. If `gpu` is not NULL and differs, the user can see either. */
void bit_inspector_show(BitInspector *self, const char *title, FloatFormat format, double cpu,
                        const double *gpu);
