/* Picks the numbers out of what a program printed, and tells results from times and other noise. */
#include "precision/compare/log-reader.h"

#include "base/errors.h"
#include "base/host-memory.h"
#include "base/number.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LABEL_LENGTH 80
#define LINES_PER_LOOK 4096
#define MINUS_SIGN "−"
/* An entry and its label, for each byte of the densest text. */
#define MEMORY_PER_BYTE 20

typedef struct {
    Log *log;
    GHashTable *kinds; /* name → index + 1 */
    char point;
    guint line, place;
    GString *subject; /* the indices so far in the line: "step 10" */
    GString *words;   /* since the last number */
    const char *label;
    guint kind;
    gboolean is_timing;
    Span unreadable; /* a number too large or too long for a double */
    char sign;       /* the last "=" or ":" since a word or a number */
} Reader;

void log_free(Log *log)
{
    if (!log)
        return;
    g_array_unref(log->entries);
    g_array_unref(log->kinds);
    g_string_chunk_free(log->labels);
    g_free(log);
}

static gboolean is_one_of(Span word, const char *const *words)
{
    for (; *words; words++)
        if (span_equals(word, *words))
            return TRUE;
    return FALSE;
}

static gboolean is_letter(const char *text)
{
    return *text == '_' || g_unichar_isalpha(g_utf8_get_char(text));
}

static Span word_at(const char *text, const char *end)
{
    const char *at = text;
    while (at < end &&
           (is_letter(at) || g_ascii_isdigit(*at) ||
            (*at == '.' && at > text && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))))
        at = g_utf8_next_char(at);
    return (Span){text, at - text};
}

static void add_word(GString *label, Span word)
{
    if (label->len + word.length >= MAX_LABEL_LENGTH)
        return;
    if (label->len && word.start[0] != '[' && word.start[0] != '(')
        g_string_append_c(label, ' ');
    g_string_append_len(label, word.start, (gssize)word.length);
}

static guint find_kind(Reader *reader, const char *words)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (; *words; words++)
        if (!g_ascii_isdigit(*words))
            g_string_append_c(name, g_ascii_tolower(*words));
    GArray *kinds = reader->log->kinds;
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(reader->kinds, name->str));
    if (!found && kinds->len < LOG_MAX_KINDS) {
        LogKind kind = {.name = g_string_chunk_insert(reader->log->labels, name->str)};
        g_array_append_val(kinds, kind);
        g_hash_table_insert(reader->kinds, (gpointer)kind.name, GUINT_TO_POINTER(kinds->len));
    }
    return (found ? found : kinds->len) - 1;
}

static void add_entry(Reader *reader, Span number, double value)
{
    Log *log = reader->log;
    if (reader->words->len || !reader->label) {
        g_autoptr(GString) label = g_string_new(reader->subject->str);
        if (reader->words->len)
            add_word(label, span_of(reader->words->str));
        reader->label = label->len ? g_string_chunk_insert(log->labels, label->str) : "";
        reader->kind =
            find_kind(reader, reader->words->len ? reader->words->str : reader->subject->str);
        g_string_truncate(reader->words, 0);
    }
    LogEntry entry = {.value = value,
                      .label = reader->label,
                      .line = reader->line,
                      .place = reader->place++,
                      .kind = reader->kind,
                      .is_assigned = reader->sign == '='};
    log->assignments += *reader->label && (reader->sign == '=' || reader->sign == ':');
    reader->sign = 0;
    g_array_append_val(log->entries, entry);
    if (isfinite(value))
        printing_add(&g_array_index(log->kinds, LogKind, entry.kind).printing, number);
}

/* The length of "[2]" or "(2, 3)" at `text`, or 0. */
static gsize index_length(const char *text)
{
    if (*text != '[' && *text != '(')
        return 0;
    gsize inside = strspn(text + 1, "0123456789, ");
    gboolean closes = text[inside + 1] == (*text == '[' ? ']' : ')');
    return closes && inside > 0 && inside < 40 ? inside + 2 : 0;
}

/* As C and Windows print them: nan, -nan(ind), inf, 1.#INF00, 1.#QNAN0. */
static gsize special_length(const char *text, const char *end, double *value)
{
    gboolean windows = g_str_has_prefix(text, "1.#");
    Span word = word_at(text + (windows ? 3 : 0), end);
    gboolean infinite = windows ? span_has_prefix(word, "INF")
                                : is_one_of(word, (const char *[]){"inf", "infinity", NULL});
    if (!windows && !infinite && !span_equals(word, "nan"))
        return 0;
    *value = infinite ? INFINITY : NAN;
    const char *after = word.start + word.length;
    return after - text + (g_str_has_prefix(after, "(ind)") ? strlen("(ind)") : 0);
}

static gboolean is_time_unit(const char *text, const char *end)
{
    static const char *const units[] = {
        "s",      "ms",     "us",      "µs",     "μs",     "ns",           "sec",
        "secs",   "second", "seconds", "msec",   "usec",   "milliseconds", "microseconds",
        "cycles", "fps",    "gflops",  "tflops", "mflops", "gflop",        "tflop",
        NULL};
    text += strspn(text, " ");
    Span word = word_at(text, end);
    const char *after = word.start + word.length;
    /* In "1.5 s = 2" the s is the next label. */
    return (is_one_of(word, units) &&
            !(after[strspn(after, " ")] && strchr("=:[", after[strspn(after, " ")]))) ||
           (word.length && g_str_has_prefix(after, "B/s")) ||
           (word.length > 1 && g_ascii_toupper(after[-1]) == 'B' && g_str_has_prefix(after, "/s"));
}

/* Whether the words before a whole number make it an index: "step 10", "i=3", "row 2:". */
static gboolean is_index(const Reader *reader, const char *after, const char *end)
{
    static const char *const counters[] = {
        "i",   "j",   "k",      "idx",    "index", "step",  "iter",    "iteration", "epoch",
        "row", "col", "column", "thread", "tid",   "block", "element", NULL};
    const char *last = strrchr(reader->words->str, ' ');
    const char *rest = after + strspn(after, " ,:=\t");
    return rest < end &&
           (*after == ':' || is_one_of(span_of(last ? last + 1 : reader->words->str), counters));
}

/* Takes the number at `text`, if there is one, and returns its length. */
static gsize take_number(Reader *reader, const char *text, const char *end)
{
    gsize sign =
        g_str_has_prefix(text, MINUS_SIGN) ? strlen(MINUS_SIGN) : *text == '-' || *text == '+';
    double value;
    Span number = {text, special_length(text + sign, end, &value)};
    if (number.length) {
        add_entry(reader, number, sign && *text != '+' ? -value : value);
        return sign + number.length;
    }
    gsize length = printing_number_length(text + sign, reader->point);
    number.length = sign + length;
    const char *after = text + number.length;
    gboolean is_whole = strspn(text, "0123456789") >= number.length;
    if (!length)
        return 0;
    if (is_time_unit(after, end) || reader->is_timing) {
        reader->log->timings++;
        reader->is_timing = FALSE;
        g_string_truncate(reader->words, 0);
        return number.length + word_at(after, end).length;
    }
    Span suffix = word_at(after, end);
    /* "3x3", "2nd" and "1.2.3" are words. */
    if ((is_whole && suffix.length) || (*after == '.' && g_ascii_isdigit(after[1]))) {
        number.length += strspn(after, "0123456789.");
        number.length += word_at(text + number.length, end).length;
        add_word(reader->words, number);
    } else if (is_whole && is_index(reader, after, end)) {
        add_word(reader->words, number);
        add_word(reader->subject, span_of(reader->words->str));
        g_string_truncate(reader->words, 0);
        reader->label = NULL;
    } else {
        if (number_parse(number, reader->point == ',', &value))
            add_entry(reader, number, value);
        else
            reader->unreadable = number;
        number.length += span_equals(suffix, "f");
    }
    return number.length;
}

static void take_word(Reader *reader, Span word)
{
    static const char *const sides[] = {"cpu", "gpu", "host", "device", "cuda", NULL};
    static const char *const timings[] = {"elapsed",   "speedup",    "took", "runtime",
                                          "bandwidth", "throughput", NULL};
    reader->is_timing |= is_one_of(word, timings);
    reader->log->is_plain_list = FALSE;
    reader->sign = 0;
    /* So that C_cpu[0], h_C[0] and d_C[0] are one label. */
    if (span_has_prefix(word, "h_") || span_has_prefix(word, "d_"))
        word = (Span){word.start + 2, word.length - 2};
    for (const char *const *side = sides; *side; side++) {
        gsize length = strlen(*side);
        if (word.length >= length && span_has_prefix(word, *side))
            word = (Span){word.start + length, word.length - length};
        else if (word.length >= length &&
                 span_equals((Span){word.start + word.length - length, length}, *side))
            word.length -= length;
    }
    if (word.length)
        add_word(reader->words, word);
}

/* The length of the date or time of day at `text`, or 0. */
static gsize stamp_length(const char *text)
{
    static const char *const shapes[] = {"0000-00-00T00:00:00", "0000-00-00", "00:00:00"};
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const char *shape = shapes[i];
        gsize length = 0;
        while (shape[length] && (shape[length] == '0' ? g_ascii_isdigit(text[length])
                                                      : text[length] == shape[length]))
            length++;
        if (!shape[length])
            return length + strspn(text + length, ".0123456789Z");
    }
    return 0;
}

static void read_line(Reader *reader, Span line)
{
    const char *at = line.start, *end = at + line.length;
    g_string_truncate(reader->subject, 0);
    g_string_truncate(reader->words, 0);
    reader->label = NULL;
    reader->place = 0;
    reader->sign = 0;
    reader->is_timing = FALSE;
    gboolean follows_name = TRUE;
    while (at < end) {
        gsize length = index_length(at);
        const char *next = at + length + strspn(at + length, " ");
        if (length && ((follows_name && at > line.start) ||
                       (next < end && (*next == '=' || *next == ':' ||
                                       (at == line.start && *next != '[' && *next != ','))))) {
            add_word(reader->words, (Span){at, length});
            reader->log->is_plain_list = FALSE;
            follows_name = TRUE;
        } else if (*at == '\033' && at[1] == '[') {
            length = MIN(3 + strspn(at + 2, "0123456789;"), (gsize)(end - at));
        } else if ((length = stamp_length(at))) {
            reader->log->timings++;
            follows_name = FALSE;
        } else if ((length = take_number(reader, at, end))) {
            follows_name = FALSE;
        } else if (is_letter(at)) {
            Span word = word_at(at, end);
            take_word(reader, word);
            length = word.length;
            follows_name = TRUE;
        } else {
            gboolean is_empty_cell = strchr(",;", *at) && (at == line.start || at[-1] == *at);
            reader->log->is_plain_list &= strchr(" \t,;+[]{}", *at) && !is_empty_cell;
            if (*at == '=' || *at == ':')
                reader->sign = *at;
            length = g_utf8_next_char(at) - at;
            follows_name = FALSE;
        }
        at += length;
    }
}

/* A comma is the decimal mark if no point is, and no number has two: "1,5" but not "1,2,3". */
static char find_point(const char *text, gboolean *is_certain)
{
    gboolean has_comma = FALSE, has_point = FALSE, has_list = FALSE;
    for (const char *at = text + (*text != '\0'); *at; at++) {
        gsize index = index_length(at);
        at += index ? index - 1 : 0;
        if ((*at != '.' && *at != ',') || !g_ascii_isdigit(at[-1]) || !g_ascii_isdigit(at[1]))
            continue;
        const char *after = at + 1 + strspn(at + 1, "0123456789");
        has_point |= *at == '.' && *after != '.';
        has_comma |= *at == ',';
        has_list |= *at == ',' && *after == ',' && g_ascii_isdigit(after[1]);
    }
    *is_certain = !has_comma || has_point || has_list;
    return *is_certain ? '.' : ',';
}

Log *log_read(const char *text, const char *name, Progress *progress, GError **error)
{
    Span whole = span_of(text), line;
    if (whole.length > LOG_MAX_BYTES) {
        fail(error, LOCKSTEP_ERROR_TOO_LARGE, _("%s is past the limit of 1 GB for a log."), name);
        return NULL;
    }
    if (!host_memory_check((double)whole.length * MEMORY_PER_BYTE, name, error))
        return NULL;
    g_autoptr(Log) log = g_new(Log, 1);
    *log = (Log){.entries = g_array_new(FALSE, FALSE, sizeof(LogEntry)),
                 .kinds = g_array_new(FALSE, FALSE, sizeof(LogKind)),
                 .labels = g_string_chunk_new(65536)};
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) subject = g_string_new(NULL), words = g_string_new(NULL);
    Reader reader = {.log = log,
                     .kinds = kinds,
                     .point = find_point(text, &log->is_plain_list),
                     .subject = subject,
                     .words = words};
    for (Lines lines = lines_of(whole); lines_next(&lines, &line);) {
        if (lines.number % LINES_PER_LOOK == 0 && !progress_check(progress, error))
            return NULL;
        reader.line = lines.number;
        line = span_trim(line);
        if (span_has_prefix(line, "#"))
            log->is_plain_list = FALSE;
        else
            read_line(&reader, line);
        if (reader.unreadable.length) {
            g_autofree char *quoted = span_quote(reader.unreadable);
            fail_at_line(error, name, lines.number, _("%s is not a number that a double can hold."),
                         quoted);
            return NULL;
        }
    }
    if (log->entries->len == 0) {
        fail(error, LOCKSTEP_ERROR_INPUT, _("%s has no numbers to compare."), name);
        return NULL;
    }
    for (guint i = 0; i < log->kinds->len; i++)
        printing_settle(&g_array_index(log->kinds, LogKind, i).printing);
    log->is_plain_list &= log->timings == 0;
    return g_steal_pointer(&log);
}
