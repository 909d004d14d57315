/* Finds the user's line behind a place in a program's host code or kernels. One thread at a time.
 */
#pragma once

#include "device/compiler/compilation.h"
#include "device/journal/record.h"

/* `file` is a name in the compilation's tree; NULL, with line 0, if none of its lines led there. */
typedef struct {
    const char *file;
    guint line;
} SourceLine;

typedef struct HostLines HostLines;

/* `compilation` must outlive it. */
HostLines *host_lines_new(const Compilation *compilation);
void host_lines_free(HostLines *lines);

/* Asking about a new address starts addr2line. Naming many sites first lets it start once. */
void host_lines_expect(HostLines *lines, const JournalSite *site);
SourceLine host_lines_find(HostLines *lines, const JournalSite *site);

/* The outermost of the user's lines at which two sites differ. FALSE if there is none. */
gboolean host_lines_find_parting(HostLines *lines, const JournalSite *first,
                                 const JournalSite *second, SourceLine *of_first,
                                 SourceLine *of_second);

/* The innermost of a thread's lines that is the user's. */
SourceLine kernel_line_find(const SourceTree *tree, const JournalLine *chain, guint count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostLines, host_lines_free)
