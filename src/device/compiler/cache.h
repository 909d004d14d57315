/* Keeps what recent steps made, in the user's cache, so that running a program again with other
 * input does not compile it again. Whatever goes wrong here is only a miss. */
#pragma once

#include "device/compiler/steps.h"

/* Steps that ran side by side come back all together or not at all. nvcc puts the build's folder
 * into file names and into some kernels' names, so a file and its -G twin from two builds do not
 * match, and the kernels would go unchecked.
 *
 * Restoring writes the products and fills the logs, if no header that was read has changed. Storing
 * does nothing unless every step has succeeded. */
gboolean step_cache_restore(const Workshop *workshop, const GPtrArray *steps);
void step_cache_store(const Workshop *workshop, const GPtrArray *steps);

/* Any other entry. Reading gives NULL if there is none, and writing takes a floating value. */
GVariant *cache_read(const char *name, const GVariantType *type);
void cache_write(const char *name, GVariant *floating);

/* Adds a file's path, size and times to a hash; or that there is no such file. */
void checksum_add_stamp(GChecksum *checksum, const char *path);
