/* Gathers each stream into lines. The first are handed on, and the rest pass through a ring. */
#include "program/viewing/transcript.h"

/* Of the first lines together: laying out more would slow the window. */
#define FIRST_BYTES (400 << 10)
#define LONGEST_CHARACTER 4

typedef struct {
    char bytes[TRANSCRIPT_LINE_BYTES + LONGEST_CHARACTER];
    gsize length;
    gboolean is_error;
} RawLine;

struct Transcript {
    RawLine unfinished[2]; /* of stdout and stderr */
    GArray *added;
    gsize first_lines, first_bytes;
    RawLine ring[TRANSCRIPT_LAST_LINES];
    guint64 later_lines; /* all that have entered the ring */
    gboolean has_news;
};

static void line_clear(gpointer line)
{
    g_free(((TranscriptLine *)line)->text);
}

static GArray *lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TranscriptLine));
    g_array_set_clear_func(lines, line_clear);
    return lines;
}

/* A terminal's code is ESC, [, and anything up to a letter. After a carriage return a terminal
 * writes over the line, as progress counters have it do. */
static void add_cleaned(GArray *lines, const RawLine *raw)
{
    g_autoptr(GString) kept = g_string_new(NULL);
    gboolean is_in_code = FALSE, has_returned = FALSE;
    for (gsize i = 0; i < raw->length; i++) {
        char byte = raw->bytes[i];
        if (is_in_code || byte == '\x1b') {
            is_in_code = !g_ascii_isalpha(byte);
        } else if (byte == '\r') {
            has_returned = TRUE;
        } else if (byte == '\t' || !g_ascii_iscntrl(byte)) {
            g_string_append_c(has_returned ? g_string_truncate(kept, 0) : kept, byte);
            has_returned = FALSE;
        }
    }
    TranscriptLine line = {.text = g_utf8_make_valid(kept->str, -1), .is_error = raw->is_error};
    g_array_append_val(lines, line);
}

Transcript *transcript_new(void)
{
    Transcript *transcript = g_new0(Transcript, 1);
    transcript->unfinished[1].is_error = TRUE;
    transcript->added = lines_new();
    return transcript;
}

void transcript_free(Transcript *transcript)
{
    g_array_unref(transcript->added);
    g_free(transcript);
}

static void finish_line(Transcript *transcript, RawLine *line)
{
    if (transcript->first_lines < TRANSCRIPT_FIRST_LINES && transcript->first_bytes < FIRST_BYTES) {
        transcript->first_lines++;
        transcript->first_bytes += line->length;
        add_cleaned(transcript->added, line);
    } else {
        RawLine *slot = &transcript->ring[transcript->later_lines++ % TRANSCRIPT_LAST_LINES];
        memcpy(slot->bytes, line->bytes, line->length);
        slot->length = line->length;
        slot->is_error = line->is_error;
    }
    line->length = 0;
}

void transcript_add(Transcript *transcript, const char *bytes, gsize length, gboolean is_error)
{
    RawLine *line = &transcript->unfinished[is_error ? 1 : 0];
    transcript->has_news |= length > 0;
    for (gsize i = 0; i < length; i++) {
        gboolean continues_character = (bytes[i] & 0xC0) == 0x80;
        gsize room = continues_character ? sizeof line->bytes : TRANSCRIPT_LINE_BYTES;
        if (bytes[i] == '\n' || line->length >= room)
            finish_line(transcript, line);
        if (bytes[i] != '\n')
            line->bytes[line->length++] = bytes[i];
    }
}

gboolean transcript_take_news(Transcript *transcript, TranscriptNews *news)
{
    if (!transcript->has_news)
        return FALSE;
    transcript->has_news = FALSE;
    *news = (TranscriptNews){
        .added = transcript->added,
        .left_out = transcript->later_lines - MIN(transcript->later_lines, TRANSCRIPT_LAST_LINES),
        .latest = lines_new(),
    };
    transcript->added = lines_new();
    for (guint64 i = news->left_out; i < transcript->later_lines; i++)
        add_cleaned(news->latest, &transcript->ring[i % TRANSCRIPT_LAST_LINES]);
    for (gsize i = 0; i < G_N_ELEMENTS(transcript->unfinished); i++)
        if (transcript->unfinished[i].length > 0)
            add_cleaned(news->latest, &transcript->unfinished[i]);
    return TRUE;
}

void transcript_news_clear(TranscriptNews *news)
{
    g_clear_pointer(&news->added, g_array_unref);
    g_clear_pointer(&news->latest, g_array_unref);
}
