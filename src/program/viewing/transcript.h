/* A program's output as a window can show it while it arrives: clean lines of text, and of a flood
 * only the two ends. It does no locking of its own. */
#pragma once

#include <glib.h>

#define TRANSCRIPT_FIRST_LINES 5000
#define TRANSCRIPT_LAST_LINES 100
#define TRANSCRIPT_LINE_BYTES 1000 /* a longer line is broken */

typedef struct Transcript Transcript;

typedef struct {
    char *text; /* UTF-8, with no line end and no terminal's codes */
    gboolean is_error;
} TranscriptLine;

/* What to show since the last time. Both lists are of TranscriptLine. */
typedef struct {
    GArray *added;    /* these follow the lines added before, and stay */
    guint64 left_out; /* how many lines come next, and are not shown */
    GArray *latest;   /* these end the output, in place of the last ones given */
} TranscriptNews;

Transcript *transcript_new(void);
void transcript_free(Transcript *transcript);

/* Any bytes, cut anywhere. */
void transcript_add(Transcript *transcript, const char *bytes, gsize length, gboolean is_error);

/* FALSE if nothing has been added since the last call. */
gboolean transcript_take_news(Transcript *transcript, TranscriptNews *news);
void transcript_news_clear(TranscriptNews *news);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TranscriptNews, transcript_news_clear)
