/* Makes, frees and reads the parts of a run's result. */
#include "program/result.h"

#include "base/float-format.h"
#include "device/compiler/ptx-lines.h"

ProgramEvent *program_event_copy(const ProgramEvent *event)
{
    ProgramEvent *copy = g_memdup2(event, sizeof *event);
    copy->name = g_strdup(event->name);
    copy->summary = g_strdup(event->summary);
    copy->file = g_strdup(event->file);
    return copy;
}

void program_event_free(ProgramEvent *event)
{
    if (!event)
        return;
    g_free(event->name);
    g_free(event->summary);
    g_free(event->file);
    g_free(event);
}

static void buffer_free(gpointer data)
{
    ProgramBuffer *buffer = data;
    g_free(buffer->name);
    g_bytes_unref(buffer->bytes);
    g_free(buffer);
}

gsize program_buffer_count(const ProgramBuffer *buffer)
{
    return g_bytes_get_size(buffer->bytes) / buffer->element.bytes;
}

double program_buffer_at(const ProgramBuffer *buffer, gsize index)
{
    guint size = buffer->element.bytes, unused_bits = 64 - 8 * size;
    guint64 bits = 0;
    memcpy(&bits, (const guint8 *)g_bytes_get_data(buffer->bytes, NULL) + index * size, size);
    switch (buffer->element.kind) {
    case JOURNAL_ELEMENT_SIGNED:
        return (double)((gint64)(bits << unused_bits) >> unused_bits);
    case JOURNAL_ELEMENT_FLOAT:
        return float_from_bits(size == 2 ? FLOAT_F16 : size == 4 ? FLOAT_F32 : FLOAT_F64, bits);
    case JOURNAL_ELEMENT_BFLOAT:
        return float_from_bits(FLOAT_BF16, bits);
    default:
        return (double)bits;
    }
}

ProgramResult *program_result_new(const Device *device)
{
    ProgramResult result = {
        .device = device,
        .notes = g_ptr_array_new_with_free_func(g_free),
        .findings = findings_new(),
        .messages = messages_new(),
        .sources = source_files_new(),
        .events = g_ptr_array_new_with_free_func((GDestroyNotify)program_event_free),
        .buffers = g_ptr_array_new_with_free_func(buffer_free),
        .output = g_string_new(NULL),
        .errors = g_string_new(NULL),
        .ptx = g_ptr_array_new_with_free_func(g_free),
    };
    return g_memdup2(&result, sizeof result);
}

static void fix_free(ProgramFix *fix)
{
    g_free(fix->file);
    g_free(fix->text);
    g_free(fix);
}

void program_result_free(ProgramResult *result)
{
    if (!result)
        return;
    g_free(result->sentence);
    report_unref(result->report);
    traffic_free(result->traffic);
    rounding_free(result->rounding);
    g_clear_pointer(&result->fix, fix_free);
    GPtrArray *lists[] = {result->notes,  result->findings, result->messages, result->sources,
                          result->events, result->buffers,  result->ptx};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_string_free(result->output, TRUE);
    g_string_free(result->errors, TRUE);
    g_free(result);
}

gboolean program_has_failed(const ProgramResult *result)
{
    for (guint i = 0; i < result->findings->len; i++) {
        const Finding *finding = result->findings->pdata[i];
        /* A failed assert() on the host is a crash that is no fault. */
        if (finding->kind == FINDING_REPORTED_FAILURE ||
            finding->kind == FINDING_UNEXPECTED_OUTPUT ||
            (finding->kind == FINDING_CRASH && finding->severity == SEVERITY_WARNING))
            return TRUE;
    }
    return FALSE;
}

Tone program_result_get_tone(const ProgramResult *result)
{
    if (result->has_verdict && result->verdict == VERDICT_CLEAN &&
        (result->suspicion || findings_have(result->findings, FINDING_SIDES_DIFFER)))
        return TONE_CAUTION;
    if (result->has_verdict)
        return tone_of_verdict(result->verdict);
    return result->ending == PROGRAM_NOT_COMPILED ? TONE_BAD : TONE_CAUTION;
}

typedef struct {
    const char *file;
    guint line;
    GString *found;
    char *function; /* whose name was last written */
} PtxOfLine;

static void keep_if_wanted(const PtxTextLine *line, gpointer data)
{
    PtxOfLine *search = data;
    /* Instructions and labels, without directives, comments and braces. */
    if (line->line != search->line || g_strcmp0(line->file, search->file) != 0 ||
        line->text.length == 0 || strchr("./{}", line->text.start[0]))
        return;
    if (g_strcmp0(search->function, line->function) != 0) {
        g_string_append_printf(search->found, "%s// %s\n", search->found->len ? "\n" : "",
                               line->function);
        g_free(search->function);
        search->function = g_strdup(line->function);
    }
    g_string_append_printf(search->found, "%.*s\n", (int)line->text.length, line->text.start);
}

char *program_result_find_ptx(const ProgramResult *result, const char *file, guint line)
{
    PtxOfLine search = {.file = file, .line = line, .found = g_string_new(NULL)};
    for (guint i = 0; i < result->ptx->len; i++)
        ptx_walk_lines(result->ptx->pdata[i], keep_if_wanted, &search);
    g_free(search.function);
    return g_string_free(search.found, search.found->len == 0);
}
