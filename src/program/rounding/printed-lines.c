/* Only a bare noun is taken for the GPU's result: an "input sum" is not meant to be the CPU's. */
#include "program/rounding/printed-lines.h"

#include "program/rounding/printed-token.h"

#define NOUN "(sum|result|answer|dot product|average|mean|m(?:ax|in)(?:imum)?)"
/* In each of its three forms, group 1 is the CPU's name and group 2 the noun. */
#define LABEL                                                                                      \
    "(?i)^ *(?|(cpu|host|expected|reference) " NOUN "|(expected)|()(?:the |final |total )?" NOUN   \
    ") *(?:[:=]|is:?) *$"

typedef struct {
    GQuark noun; /* 0 for a bare "expected" */
    gboolean is_cpus;
    guint line; /* 0 unless the line is a label and a number, and no more */
    PrintedNumber number;
} Labelled;

static Labelled read_line(Span text, guint line)
{
    enum { CPU_NAME, NOUN_NAME, GROUPS };
    Span groups[GROUPS];
    PrintedToken token;
    if (!printed_next_token(&text, &token) || span_trim(token.after).length > 0 ||
        !span_match(token.before, LABEL, groups, GROUPS))
        return (Labelled){0};
    Span noun = groups[NOUN_NAME];
    g_autofree char *lower =
        noun.length > 0 ? g_ascii_strdown(noun.start, (gssize)noun.length) : NULL;
    return (Labelled){.noun = g_quark_from_string(lower),
                      .is_cpus = groups[CPU_NAME].length > 0,
                      .line = line,
                      .number = token.number};
}

void printed_pair_lines(Span output, guint most, GArray *pairs)
{
    Labelled before = {0};
    Lines lines = lines_of(output);
    for (Span text; lines.number < most && lines_next(&lines, &text);) {
        Labelled now = read_line(text, (guint)lines.number);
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
