/* Only a bare noun is taken for the GPU's result: an "input sum" is not meant to be the CPU's. */
#include "program/rounding/printed-lines.h"

#include "program/rounding/printed-token.h"

#define NOUN "(?<noun>sum|result|answer|dot product|average|mean|m(?:ax|in)(?:imum)?)"
#define LABEL                                                                                      \
    "(?iJ)^ *(?:(?<cpu>cpu|host|expected|reference) " NOUN                                         \
    "|(?<cpu>expected)|(?:the |final |total )?" NOUN ") *(?:[:=]|is:?) *$"

typedef struct {
    GQuark noun; /* 0 for a bare "expected" */
    gboolean is_cpus;
    guint line; /* 0 unless the line is a label and a number, and no more */
    PrintedNumber number;
} Labelled;

static Labelled read_line(const GRegex *label, Span text, guint line)
{
    PrintedToken token;
    g_autoptr(GMatchInfo) match = NULL;
    if (!printed_next_token(&text, &token) || span_trim(token.after).length > 0 ||
        !g_regex_match_full(label, token.before.start, (gssize)token.before.length, 0, 0, &match,
                            NULL))
        return (Labelled){0};
    g_autofree char *noun = g_match_info_fetch_named(match, "noun");
    g_autofree char *cpu = g_match_info_fetch_named(match, "cpu");
    g_autofree char *lower = noun && *noun ? g_ascii_strdown(noun, -1) : NULL;
    return (Labelled){.noun = g_quark_from_string(lower),
                      .is_cpus = cpu && *cpu,
                      .line = line,
                      .number = token.number};
}

void printed_pair_lines(Span output, guint most, GArray *pairs)
{
    g_autoptr(GRegex) label = g_regex_new(LABEL, G_REGEX_RAW, 0, NULL);
    Labelled before = {0};
    Lines lines = lines_of(output);
    for (Span text; lines.number < most && lines_next(&lines, &text);) {
        Labelled now = read_line(label, text, (guint)lines.number);
        Labelled cpu = now.is_cpus ? now : before, gpu = now.is_cpus ? before : now;
        before = now;
        if (!cpu.is_cpus || gpu.is_cpus || !gpu.line || (cpu.noun && cpu.noun != gpu.noun))
            continue;
        PrintedPair pair = {.quantity = g_str_hash(g_quark_to_string(gpu.noun)),
                            .key = gpu.line,
                            .index = G_MAXUINT64,
                            .line = gpu.line,
                            .cpu = cpu.number,
                            .gpu = gpu.number,
                            .has_sides = TRUE,
                            .is_named_alike = TRUE};
        g_array_append_val(pairs, pair);
        before = (Labelled){0};
    }
}
