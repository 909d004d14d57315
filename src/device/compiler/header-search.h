/* Which of the user's files an #include means, and whether it may be read. */
#pragma once

#include "device/compiler/tree.h"

typedef struct {
    const Source *source;
    const TreeSettings *settings;
    GHashTable *known; /* from the resolved path of each file that has been read to its TreeFile */
} HeaderSearch;

/* Its absolute path, or NULL for one of the system's or one that is missing. */
char *header_search_find(const HeaderSearch *search, const char *includer, const char *header,
                         gboolean is_quoted);

/* Otherwise `#include "../.ssh/id_rsa"` would read what the program itself cannot. */
gboolean header_search_allows(const HeaderSearch *search, const char *path);

/* By its extension. One that is not known is taken for CUDA. */
SourceLanguage source_language_of(const char *path);
