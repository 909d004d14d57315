/* What a mangled name tells: how people write it, and what a kernel's pointers point at. */
#pragma once

#include "device/journal/record.h"

/* Without result, parameters or the compiler's private namespaces: "reduce<float, 256>". */
char *signature_name(const char *mangled);

/* The last part of the name alone, as a function's own variables are known: "tile". */
char *signature_local_name(const char *mangled);

/* A JournalElement for each parameter. Empty for a kernel that is extern "C". */
GArray *signature_elements(const char *mangled);
