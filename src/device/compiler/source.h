/* A program as its author hands it over, and what is said about its lines. */
#pragma once

#include <glib.h>

typedef struct {
    char *path; /* as the user gave it, which is also its name in every message and finding */
    char *text; /* unsaved text that stands for the file, which need not exist; or NULL */
} SourceFile;

/* It owns its members. Any list of strings may be NULL. */
typedef struct {
    GPtrArray *files; /* of SourceFile: .cu, .cpp, .c, and headers */
    GStrv include_folders;
    GStrv definitions; /* NAME or NAME=VALUE */
    GStrv options;     /* for nvcc, each split at blanks as a shell would */
    char *folder;      /* that relative paths start from; NULL for the current one */
} Source;

GPtrArray *source_files_new(void);

/* Both copy their strings. */
void source_files_add(GPtrArray *files, const char *path, const char *text);
void source_add_file(Source *source, const char *path, const char *text);

Source source_copy(const Source *source);
void source_clear(Source *source);

/* The absolute form of one of its paths. */
char *source_locate(const Source *source, const char *path);

typedef enum {
    MESSAGE_ERROR,
    MESSAGE_LACK, /* the line needs what Lockstep does not have: no mistake of the user's */
    MESSAGE_WARNING,
    MESSAGE_MEND, /* what was changed for the run; the file itself is left alone */
} MessageKind;

typedef struct {
    MessageKind kind;
    char *file; /* one of the user's, or NULL */
    guint line; /* from 1; 0 if it has none */
    char *text;
} SourceMessage;

/* "error", "unsupported", "warning" or "mended", for JSON. */
const char *message_kind_name(MessageKind kind);

/* A list of SourceMessage, in the order of their kinds and then of their arrival. A file's mends
 * are in the order of its lines. */
GPtrArray *messages_new(void);

/* One that is already there is dropped. */
void messages_add(GPtrArray *messages, MessageKind kind, const char *file, guint line,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);
void messages_add_all(GPtrArray *messages, const GPtrArray *more);

/* NULL if there is none of this kind. */
const SourceMessage *messages_first(const GPtrArray *messages, MessageKind kind);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)
