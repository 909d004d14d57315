/* The changes that experiments make to a program's text. Every line keeps its number. */
#pragma once

#include <glib.h>

/* Each returns the changed text, or NULL if it would be the same. */

/* Doubles for floats: types, literals, maths functions and scanf's formats. With `prints_in_full`,
 * printf and cout give every digit too. */
char *variant_in_doubles(const char *text, gboolean prints_in_full);

/* 8 for each 4 that may be the size of a float, as in malloc(n * 4). */
char *variant_with_wide_sizes(const char *text);

/* The reverse of variant_in_doubles(). */
char *variant_in_floats(const char *text, gboolean prints_in_full);

/* expf for __expf, and so on. */
char *variant_without_intrinsics(const char *text);

/* Doubles for the host's float variables that are added to. `sums` gets a VariantSum for each. */
typedef struct {
    char name[40];
    guint declared_at, added_at; /* lines */
} VariantSum;
char *variant_with_double_sums(const char *text, GArray *sums);

/* Whether it counts on the size or the bits of a float, so that it cannot be given another. */
gboolean variant_needs_own_floats(const char *text);

/* Whether it has a type, a literal or a function of floating point, outside comments and strings.
 */
gboolean variant_may_have_fractions(const char *text);

/* nvcc's options without those for fast maths; NULL if there are none of those. */
char *variant_without_fast_options(const char *options);
