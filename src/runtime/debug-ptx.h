/* The files of -G PTX that the settings name. Each belongs to one module. Within a call. */
#pragma once

#include <glib.h>

/* The text of the one that was compiled from the same source as this optimised `text`, which has
 * these kernels; or none. */
GPtrArray *debug_ptx_take_match(const char *text, const GPtrArray *kernels);

/* The texts of all, for a program that is linked as one module. */
GPtrArray *debug_ptx_take_all(void);
