/* Many programs check their own result, print the outcome, and exit with 0 all the same. */
#include "program/self-check.h"

#define PATTERN_FLAGS (G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE)

/* How much of a line is read on each side of a word. */
#define CONTEXT_BYTES 200

/* "Error" is also a measure, so it counts only as a count, or where it opens a complaint. */
static const char failure_words[] =
    "\\b(fail(s|ed|ures?)?|mismatch(es|ed)?|incorrect|wrong|non-?matching|"
    "(do|does|did) ?n[o']?t (match|agree)|not (match(ed|ing)?|equal|correct|pass(ed)?)|"
    "errors|gpuassert)\\b|(^\\W*|\\b(cuda|fatal) )error(?= *(!|at\\b|in\\b|: *[a-z]{2}|$))";

/* "0 errors", "no mismatch was found", "this should fail". */
static const char excuse_before[] =
    "(?<![\\w.=:\\[#])(?<!test |case |run |index |element |row |step |iteration )"
    "(0|no|not|zero|none|nothing|never|without|if|should|will|may|expected( to)?|checking( for)?|"
    "max(imum)?|mean|average|absolute|relative|rounding)( *(/|of|out of) *\\d+)?( [a-z]+){0,2} "
    "+\\z";

/* "errors: 0", "mismatches found = none", "CUDA error: no error"; but not "mismatch at i = 0". */
static const char excuse_after[] =
    "\\A( rate\\b|\\W*as expected|(?!.*\\b(at|index|element|position)\\b)"
    "([^:=\\[]*[:=]| ) *(0+(\\.0+)?|none|no|false|cudaSuccess|success)(?![\\w.]\\d|\\w| *(!=|vs)))";

/* Without a count beside it, "errors" may head a table of measures. */
static const char count_before[] = "(?<![\\w.])[1-9]\\d* ([a-z]+ )?\\z";
static const char count_after[] = "\\A( [a-z]+)? *[:=] *[1-9]\\d*(?![\\w.]?\\d|e)";

typedef struct {
    GRegex *words, *excuse_before, *excuse_after, *count_before, *count_after;
} Patterns;

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, PATTERN_FLAGS, 0, NULL);
}

static gboolean fits(const GRegex *pattern, Span text)
{
    return g_regex_match_full(pattern, text.start, (gssize)text.length, 0, 0, NULL, NULL);
}

gboolean output_tells_of_success(Span output)
{
    return span_match(output, "(?i)\\b(pass(ed)?|ok|success\\w*|correct|match(es)?)\\b", NULL, 0);
}

static gboolean tells_of_failure(const Patterns *patterns, Span line)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(patterns->words, line.start, (gssize)line.length, 0, 0, &match, NULL);
    for (int start, end; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        gsize lead = MIN(start, CONTEXT_BYTES);
        Span word = {.start = line.start + start, .length = end - start};
        Span before = {.start = word.start - lead, .length = lead};
        Span after = {.start = line.start + end, .length = MIN(line.length - end, CONTEXT_BYTES)};
        if (fits(patterns->excuse_before, before) || fits(patterns->excuse_after, after))
            continue;
        if (!span_equals(word, "errors") || fits(patterns->count_before, before) ||
            fits(patterns->count_after, after))
            return TRUE;
    }
    return FALSE;
}

OutputLine output_find_failure(Span output)
{
    g_autoptr(GRegex) words = compile(failure_words);
    g_autoptr(GRegex) excused = compile(excuse_before), excusing = compile(excuse_after);
    g_autoptr(GRegex) counted = compile(count_before), counting = compile(count_after);
    Patterns patterns = {.words = words,
                         .excuse_before = excused,
                         .excuse_after = excusing,
                         .count_before = counted,
                         .count_after = counting};
    /* Most outputs have no such word, and one search of the whole is far quicker. */
    if (!fits(words, output))
        return (OutputLine){0};
    Lines lines = lines_of(output);
    for (Span line; lines_next(&lines, &line);)
        if (tells_of_failure(&patterns, line))
            return (OutputLine){.text = span_trim(line), .number = lines.number};
    return (OutputLine){0};
}

static Span without_last_blanks(Span text)
{
    while (text.length > 0 && g_ascii_isspace(text.start[text.length - 1]))
        text.length--;
    return text;
}

static Span next_line(Lines *lines)
{
    Span line;
    return lines_next(lines, &line) ? without_last_blanks(line) : (Span){0};
}

OutputDifference output_compare(Span actual, Span expected)
{
    Lines printed = lines_of(without_last_blanks(actual));
    Lines wanted = lines_of(without_last_blanks(expected));
    for (gsize number = 1;; number++) {
        Span first = next_line(&printed), second = next_line(&wanted);
        if (!first.start && !second.start)
            return (OutputDifference){0};
        if (!first.start || !second.start || !spans_are_same(first, second))
            return (OutputDifference){.actual = first, .expected = second, .number = number};
    }
}
