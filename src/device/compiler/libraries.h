/* Libraries that CUDA programs use and Lockstep does not have, known by their headers and names. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;      /* "cuFFT" */
    const char *headers;   /* a regular expression for the start of what #include names */
    const char *functions; /* one for the start of its functions' names */
    const char *link_name; /* for -l; NULL if there is nothing to add */
    gboolean is_nvidias;   /* so it would look for a card, and not for Lockstep's runtime */
} ForeignLibrary;

/* Each is NULL for one that is not known. */
const ForeignLibrary *library_of_header(const char *header);
const ForeignLibrary *library_of_function(const char *function);
const ForeignLibrary *library_of_link_name(const char *link_name);
