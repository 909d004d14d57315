/* Walks the text of PTX, knowing for each of its lines which of the user's lines it came from. */
#pragma once

#include "base/text.h"
#include "device/compiler/tree.h"

/* The PTX with each .file that is one of the user's under its own name, and no other .file. */
char *ptx_name_files(const char *ptx, const SourceTree *tree);

typedef struct {
    Span text;            /* without its indentation */
    gsize number;         /* within the PTX, from 1 */
    const char *function; /* as the PTX spells it; NULL outside any */
    /* The innermost of the user's lines that led to it, or NULL and 0. */
    const char *file;
    guint line;
} PtxTextLine;

/* Takes what ptx_name_files() made. `line` is only lent. */
typedef void (*PtxTextVisit)(const PtxTextLine *line, gpointer data);
void ptx_walk_lines(const char *ptx, PtxTextVisit visit, gpointer data);
