/* Findings' names and headings, and the list that keeps them in order and free of repeats. */
#include "check/finding.h"

#include <glib/gi18n.h>

/* Scripts rely on these, so a name that has been released never changes. */
static const char *const kind_names[FINDING_KIND_COUNT] = {
    [FINDING_NEVER_LAUNCHED] = "never-launched",
    [FINDING_TOO_MUCH_SHARED] = "too-much-shared",
    [FINDING_ILLEGAL_ADDRESS] = "illegal-address",
    [FINDING_MISALIGNED_ADDRESS] = "misaligned-address",
    [FINDING_ASSERT] = "assert",
    [FINDING_TIMEOUT] = "timeout",
    [FINDING_CRASH] = "crash",
    [FINDING_DEADLOCK] = "deadlock",
    [FINDING_CALL_FAILED] = "call-failed",
    [FINDING_BAD_COPY] = "bad-copy",
    [FINDING_HOST_OVERRUN] = "host-overrun",
    [FINDING_NOT_WAITED_FOR] = "not-waited-for",
    [FINDING_EARLY_TIMER] = "early-timer",
    [FINDING_NEVER_COPIED_BACK] = "never-copied-back",
    [FINDING_LEAK] = "leak",
    [FINDING_PRINTF_FORMAT] = "printf-format",
    [FINDING_NEVER_PRINTED] = "never-printed",
    [FINDING_PAST_LIMIT] = "past-limit",
    [FINDING_REPORTED_FAILURE] = "reported-failure",
    [FINDING_UNEXPECTED_OUTPUT] = "unexpected-output",
    [FINDING_SIDES_DIFFER] = "sides-differ",
    [FINDING_CARD_DIFFERS] = "card-differs",
    [FINDING_HOST_POINTER] = "host-pointer",
    [FINDING_USE_AFTER_FREE] = "use-after-free",
    [FINDING_OUT_OF_BOUNDS_READ] = "out-of-bounds-read",
    [FINDING_OUT_OF_BOUNDS_WRITE] = "out-of-bounds-write",
    [FINDING_INPUT_OVERWRITTEN] = "input-overwritten",
    [FINDING_SHARED_READ_BEFORE_WRITE] = "shared-read-before-write",
    [FINDING_OUTPUT_READ_BEFORE_WRITE] = "reads-c",
    [FINDING_NEVER_WRITTEN] = "never-written",
    [FINDING_ONE_DIMENSIONAL_LAUNCH] = "one-dimensional-launch",
    [FINDING_NEVER_READ] = "never-read",
    [FINDING_SHARED_NEVER_USED] = "shared-never-used",
    [FINDING_NOT_RESET] = "not-reset",
    [FINDING_SAME_INPUT] = "same-input",
    [FINDING_RACE] = "race",
    [FINDING_STREAM_RACE] = "stream-race",
    [FINDING_DUPLICATE_WRITE] = "duplicate-write",
    [FINDING_WARP_SYNCHRONOUS] = "warp-synchronous",
    [FINDING_DIVERGENT_BARRIER] = "divergent-barrier",
    [FINDING_BAD_MASK] = "bad-mask",
    [FINDING_UNSET_VALUE] = "unset-value",
    [FINDING_DIVISION_BY_ZERO] = "division-by-zero",
    [FINDING_NAN] = "nan",
    [FINDING_WRONG_RESULT] = "wrong-result",
    [FINDING_FAILS_ON_SHAPES] = "fails-on-shapes",
    [FINDING_COLUMN_MAJOR] = "column-major",
    [FINDING_TRANSPOSED] = "transposed",
    [FINDING_SWAPPED] = "swapped",
    [FINDING_WRONG_STRIDE] = "wrong-stride",
    [FINDING_DROPPED_TILE] = "dropped-tile",
    [FINDING_STALE_TILE] = "stale-tile",
    [FINDING_DROPPED_TERMS] = "dropped-terms",
    [FINDING_INTEGER_SUM] = "integer-sum",
    [FINDING_NO_WRAPPING] = "no-wrapping",
    [FINDING_UNWANTED_WRAPPING] = "unwanted-wrapping",
    [FINDING_WRAPS_ONE_AXIS] = "wraps-one-axis",
    [FINDING_WRAPS_INTO_NEXT_ROW] = "wraps-into-next-row",
    [FINDING_WRONG_EDGE] = "wrong-edge",
    [FINDING_WRONG_CORNERS] = "wrong-corners",
    [FINDING_HALO_NOT_LOADED] = "halo-not-loaded",
    [FINDING_COUNTS_ITSELF] = "counts-itself",
    [FINDING_WRONG_NEIGHBOURS] = "wrong-neighbours",
    [FINDING_OTHER_RULE] = "other-rule",
    [FINDING_IN_PLACE] = "in-place",
    [FINDING_SIZES_SWAPPED] = "sizes-swapped",
};

const char *finding_kind_name(FindingKind kind)
{
    return kind_names[kind];
}

const char *finding_severity_name(FindingSeverity severity)
{
    static const char *const names[] = {
        [SEVERITY_FAULT] = "fault",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_NOTE] = "note",
    };
    return names[severity];
}

static void place_clear(gpointer data)
{
    FindingPlace *place = data;
    g_free(place->file);
    g_free(place->words);
}

Finding finding_copy(const Finding *finding)
{
    Finding copy = *finding;
    char **texts[] = {&copy.title, &copy.detail, &copy.fix, &copy.file, &copy.array};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    copy.also = NULL;
    for (guint i = 0; finding->also && i < finding->also->len; i++) {
        const FindingPlace *place = &g_array_index(finding->also, FindingPlace, i);
        finding_add_place(&copy, place->file, place->line, place->words);
    }
    return copy;
}

void finding_add_place(Finding *finding, const char *file, guint line, const char *words)
{
    if (!finding->also) {
        finding->also = g_array_new(FALSE, FALSE, sizeof(FindingPlace));
        g_array_set_clear_func(finding->also, place_clear);
    }
    FindingPlace place = {.file = g_strdup(file), .line = line, .words = g_strdup(words)};
    g_array_append_val(finding->also, place);
}

char *finding_locate(const char *file, guint line, const char *text)
{
    if (file && line)
        /* Translators: a file's name, a line of it, and what happens there. */
        return g_strdup_printf(_("%s, line %u: %s"), file, line, text);
    if (line)
        return g_strdup_printf(_("Line %u: %s"), line, text);
    if (!*text)
        return g_strdup(text);
    GString *capitalised = g_string_new(g_utf8_next_char(text));
    g_string_prepend_unichar(capitalised, g_unichar_totitle(g_utf8_get_char(text)));
    return g_string_free(capitalised, FALSE);
}

char *finding_heading(const Finding *finding)
{
    return finding_locate(NULL, finding->line, finding->title);
}

static void finding_free(gpointer data)
{
    Finding *finding = data;
    g_free(finding->title);
    g_free(finding->detail);
    g_free(finding->fix);
    g_free(finding->file);
    g_clear_pointer(&finding->also, g_array_unref);
    g_free(finding->array);
    g_free(finding);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

static gboolean is_same_slip(const Finding *first, const Finding *second)
{
    return first->kind == second->kind && first->line == second->line &&
           g_strcmp0(first->file, second->file) == 0 && g_strcmp0(first->array, second->array) == 0;
}

gboolean findings_add(GPtrArray *findings, Finding finding)
{
    Finding *added = g_memdup2(&finding, sizeof finding);
    guint position = 0;
    for (; position < findings->len; position++) {
        const Finding *earlier = findings->pdata[position];
        if (earlier->severity > added->severity)
            break;
        if (is_same_slip(earlier, added)) {
            finding_free(added);
            return FALSE;
        }
    }
    g_ptr_array_insert(findings, (int)position, added);
    return TRUE;
}

void findings_remove(GPtrArray *findings, FindingKind kind)
{
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == kind)
            g_ptr_array_remove_index(findings, i);
    }
}

gboolean findings_have(const GPtrArray *findings, FindingKind kind)
{
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding->kind == kind)
            return TRUE;
    }
    return FALSE;
}

const Finding *findings_first_fault(const GPtrArray *findings)
{
    const Finding *first = findings->len ? findings->pdata[0] : NULL;
    return first && first->severity == SEVERITY_FAULT ? first : NULL;
}
