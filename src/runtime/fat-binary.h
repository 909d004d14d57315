/* The device code that nvcc embeds in a program. */
#pragma once

#include <glib.h>

/* What __cudaRegisterFatBinary() is given. */
typedef struct {
    int magic, version;
    const void *data;
    const void *const *parts; /* with -rdc: each file's own, until NULL */
} FatBinary;

/* Whether it is made of several files' code, to be linked when it is loaded. */
gboolean fat_binary_is_linked(const FatBinary *binary);

/* The PTX of each file, which the program owns. NULL if one has none, or only compressed. */
GPtrArray *fat_binary_find_ptx(const FatBinary *binary);
