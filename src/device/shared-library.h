/* NVIDIA's libraries are loaded at run time, not linked. */
#pragma once

#include <glib.h>

/* Opens one of NVIDIA's libraries, from the loader's path or the toolkit that built us, and fills
 * `functions` with the address of each of the NULL-terminated `names`. FALSE if any is missing.
 * Loading these at run time is what lets Lockstep start where they are not installed. */
gboolean shared_library_load(const char *file, const char *const *names, gpointer functions);

/* For a list of functions written as `#define LIST(X) X(first) X(second)`. */
#define SHARED_LIBRARY_MEMBER(function) __typeof__(function) *function;
#define SHARED_LIBRARY_NAME(function) G_STRINGIFY(function),
