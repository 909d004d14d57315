/* A program's files and the headers that they include, read once and mended.
 *
 * The compiler is given copies, under plain names in one folder, so that it need not see the user's
 * folders and no file's name reaches a shell. A #line at the top of each keeps its own name. */
#pragma once

#include "device/compiler/source.h"

#define TREE_MOST_FILES 4096
#define TREE_MOST_FILE_BYTES (16 << 20)

/* What the folder of copies is called, wherever it is. Paths in compiled code are known by it. */
#define TREE_FOLDER "lockstep-build"
#define TREE_STAND_INS "stand-ins"

typedef enum { LANGUAGE_HEADER, LANGUAGE_CUDA, LANGUAGE_CPP, LANGUAGE_C } SourceLanguage;

typedef struct {
    char *name, *path; /* as the user knows it, and absolute */
    char *text;        /* as it was read */
    char *copy_name, *copy;
    SourceLanguage language; /* a header unless it is compiled by itself */
    gboolean is_included;
} TreeFile;

/* An #include of something that is not among the user's files. */
typedef struct {
    const TreeFile *file;
    guint line;
    char *header;
} TreeInclude;

typedef struct {
    GPtrArray *files;  /* of TreeFile, the ones that were given first */
    GPtrArray *others; /* of TreeInclude */
    gboolean needs_legacy_header;
    /* The copies may not be all of it: a macro names a header, or the text asks for the time. */
    gboolean is_open_ended;
} SourceTree;

typedef struct {
    const char *const *include_folders; /* absolute */
    const char *const *definitions;
    guint cuda_major;
    gboolean is_unconfined;
} TreeSettings;

SourceTree *source_tree_read(const Source *source, const TreeSettings *settings,
                             GPtrArray *messages, GError **error);
void source_tree_free(SourceTree *tree);

/* Adds the copies and the stand-in headers to `files`, a list of SourceFile to be written. */
void source_tree_list_copies(const SourceTree *tree, GPtrArray *files);

/* The user's file that a compiler's message, or compiled code, calls `path`; or NULL. */
const TreeFile *source_tree_find(const SourceTree *tree, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceTree, source_tree_free)
