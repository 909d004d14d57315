/* A number belongs to the side that the words before it name. Only English words are known. */
#include "program/rounding/printed.h"

#include "program/rounding/printed-lines.h"
#include "program/rounding/printed-table.h"
#include "program/rounding/printed-token.h"

#include <math.h>

#define MOST_PAIRS 200000
#define LONGEST_LABEL 80
#define MOST_LINES_APART 2
#define NO_INDEX G_MAXUINT64

#define NUMBER "-?\\d+(?:\\.\\d+)?(?:e[-+]?\\d+)?"
/* Whole lines where only the second number has a side: "Sum = 3168, should be 5050", or "Found 14
 * even numbers (expected 15)". Each has a label and the two numbers. */
#define IN_BRACKETS " *\\((?:(?:it )?should be|expected)[:= ]*"
#define EXPECTATION                                                                                \
    "(?J)^(?:(?<label>\\D*)(?:[=:]|\\bis) *(?<gpu>" NUMBER ")"                                     \
    "(?:[ ,(]+(?:and |but )?(?:it )?should be |" IN_BRACKETS ")"                                   \
    "|(?:found |counted |there are )?(?<gpu>\\d+)(?<label> [a-z ]+)" IN_BRACKETS ")"               \
    "(?<cpu>" NUMBER ")\\W*$"

/* "cpu_sum: 5" or "resultGPU = 6". These nouns are never a time, a count or an input. */
#define RESULT_NOUNS "sum|checksum|result|answer"
#define RESULT_NOUN "(?<noun>" RESULT_NOUNS ")"
#define RESULT_SIDE "(?:(?<cpu>cpu|host)|gpu|device)"
#define NAMED_RESULT                                                                               \
    "(?iJ)\\b(?:" RESULT_SIDE "[_ ]?" RESULT_NOUN "|" RESULT_NOUN "[_ ]?" RESULT_SIDE ") *[:=] *$"

typedef enum { SIDE_NONE, SIDE_CPU, SIDE_GPU, SIDE_EITHER, SIDE_OTHER } Side;

typedef struct {
    GRegex *cpu, *gpu, *other, *time, *unit, *against, *numbered, *expectation, *named_result,
        *sum_of_parts;
} Words;

/* Numbers that follow each other on one side. */
typedef struct {
    Side side;
    guint line;
    guint64 label, context, index;
    guint topic;           /* a hash of the label's words but the side's */
    gboolean is_numbering; /* as in "GPU 0:" and "kernel 2" */
    GArray *numbers;       /* PrintedNumber */
} Run;

typedef struct {
    Words words;
    Run previous, current;
    GArray *pairs;
    GHashTable *repeats; /* how often each key has been used */
} Search;

static Words words_new(void)
{
    return (Words){
        .cpu = g_regex_new("\\b(cpu|host|expect(ed)?|want(ed)?|ref(erence)?|gold(en)?|serial|"
                           "sequential|should be|instead of)\\b",
                           0, 0, NULL),
        .gpu = g_regex_new("\\b(gpu|device|dev|cuda|got|actual|parallel|kernel|computed)\\b", 0, 0,
                           NULL),
        .other =
            g_regex_new("\\b(err|diff|delta|tol|thread|block|size|core|mem|byte|iter|step|"
                        "version|ulp|ratio|(part|portion|share|tail|rest|remainder|leftovers?)\\b)",
                        0, 0, NULL),
        .time = g_regex_new("\\b(tim(e|ing)|elapsed|took|speed|[gmt]?flop|bandwidth|cycle|clock|"
                            "duration|[mun]s\\b|sec(ond)?s?\\b)",
                            0, 0, NULL),
        .unit =
            g_regex_new("^ ?\\(?([mun]?s(ec\\w*)?|µs|(milli|micro)\\w*|[kmgt]i?(b|flop)\\w*)\\b",
                        G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
        .numbered =
            g_regex_new("\\b(device|kernel|cuda) $", G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
        .expectation = g_regex_new(EXPECTATION, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
        .named_result = g_regex_new(NAMED_RESULT, G_REGEX_RAW, 0, NULL),
        .sum_of_parts = g_regex_new(
            "\\b(sum (of|over) (all |the )*(block|thread)s?|(block|thread) sums?)\\b", 0, 0, NULL),
        .against = g_regex_new("^\\W*(!=|vs\\.?|versus)\\W*$", G_REGEX_RAW, 0, NULL),
    };
}

static void words_clear(Words *words)
{
    GRegex *all[] = {words->cpu,          words->gpu,         words->other,    words->time,
                     words->unit,         words->against,     words->numbered, words->expectation,
                     words->named_result, words->sum_of_parts};
    for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
        g_regex_unref(all[i]);
}

static guint64 mix(guint64 hash, guint64 more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

/* Adds its words in small letters, with "sumGPU" and "cpu_sum" taken apart. */
static void add_words(GString *label, Span text)
{
    for (gsize i = text.length - MIN(text.length, LONGEST_LABEL); i < text.length; i++) {
        char letter = text.start[i];
        gboolean begins_word = i == 0 || !g_ascii_isalpha(text.start[i - 1]) ||
                               (g_ascii_isupper(letter) && g_ascii_islower(text.start[i - 1]));
        if (g_ascii_isalpha(letter) && begins_word)
            g_string_append_c(label, ' ');
        if (g_ascii_isalpha(letter))
            g_string_append_c(label, g_ascii_tolower(letter));
    }
}

static gboolean fits(const GRegex *pattern, Span text)
{
    return g_regex_match_full(pattern, text.start, (gssize)text.length, 0, 0, NULL, NULL);
}

static gboolean is_time(const Words *words, const char *label, const PrintedToken *token)
{
    return fits(words->time, span_of(label)) || fits(words->unit, token->after);
}

static Side find_side(const Words *words, const char *label, const PrintedToken *token)
{
    gboolean is_cpus = fits(words->cpu, span_of(label)), is_gpus = fits(words->gpu, span_of(label));
    if ((is_cpus && is_gpus) || fits(words->other, span_of(label)) || is_time(words, label, token))
        return SIDE_OTHER;
    return is_cpus ? SIDE_CPU : is_gpus ? SIDE_GPU : SIDE_NONE;
}

static guint hash_topic(const Words *words, const char *label, Side side)
{
    if (side != SIDE_CPU && side != SIDE_GPU)
        return 0;
    g_autofree char *rest = g_regex_replace_literal(side == SIDE_CPU ? words->cpu : words->gpu,
                                                    label, -1, 0, "", 0, NULL);
    return *g_strstrip(rest) ? g_str_hash(rest) : 0;
}

static gboolean is_numbering(const Words *words, const PrintedToken *token)
{
    return fits(words->numbered, token->before) || span_has_prefix(token->after, ":");
}

/* On one line, the first may have a heading before it: "Sum: CPU 5, GPU 6". */
static gboolean are_named_alike(const Run *first, const Run *second)
{
    gboolean shares_heading = first->line == second->line && second->topic == 0;
    return second->side != SIDE_EITHER && !first->is_numbering && !second->is_numbering &&
           (first->topic == second->topic || shares_heading);
}

static gboolean is_result_noun(guint topic)
{
    g_auto(GStrv) nouns = g_strsplit(RESULT_NOUNS, "|", 0);
    for (char **noun = nouns; *noun; noun++)
        if (topic == g_str_hash(*noun))
            return TRUE;
    return FALSE;
}

static void add_pair(Search *search, PrintedPair pair)
{
    gpointer key = GSIZE_TO_POINTER(mix(pair.quantity, pair.key));
    gsize repeat = GPOINTER_TO_SIZE(g_hash_table_lookup(search->repeats, key));
    g_hash_table_insert(search->repeats, key, GSIZE_TO_POINTER(repeat + 1));
    pair.key = mix(pair.key, repeat + 1);
    g_array_append_val(search->pairs, pair);
}

static gboolean are_opposite(const Run *first, const Run *second)
{
    gboolean have_sides =
        MIN(first->side, second->side) == SIDE_CPU && MAX(first->side, second->side) == SIDE_GPU;
    return (have_sides || (second->side == SIDE_EITHER && first->side != SIDE_OTHER)) &&
           first->numbers->len > 0 && first->numbers->len == second->numbers->len &&
           second->line - first->line <= MOST_LINES_APART;
}

static void end_run(Search *search)
{
    Run *first = &search->previous, *second = &search->current;
    if (second->numbers->len == 0)
        return;
    if (are_opposite(first, second)) {
        const Run *cpu = first->side == SIDE_GPU ? second : first,
                  *gpu = cpu == first ? second : first;
        gboolean is_named_alike = are_named_alike(first, second);
        gboolean names_result = is_named_alike && is_result_noun(first->topic);
        for (guint i = 0; i < first->numbers->len; i++)
            add_pair(search, (PrintedPair){
                                 .quantity = mix(first->label, second->label + 1),
                                 .key = first->context,
                                 .index = first->numbers->len > 1 ? i : first->index,
                                 .line = gpu->line,
                                 .cpu = g_array_index(cpu->numbers, PrintedNumber, i),
                                 .gpu = g_array_index(gpu->numbers, PrintedNumber, i),
                                 .has_sides = first->side != SIDE_NONE,
                                 .is_named_alike = is_named_alike,
                                 .names_result = names_result,
                             });
        g_array_set_size(second->numbers, 0);
    }
    Run spare = *first;
    *first = *second;
    *second = spare;
    g_array_set_size(second->numbers, 0);
}

/* In "host 0.6 2 ms GPU 0.7 1 ms", the times stand between the results. A whole number there
 * may well be a count of threads. */
static gboolean skip_trailing_time(const Search *search, guint line, const PrintedToken *token,
                                   Span *rest)
{
    const Run *run = &search->current;
    g_autoptr(GMatchInfo) unit = NULL;
    int end;
    if (run->line != line || run->numbers->len != 1 ||
        g_array_index(run->numbers, PrintedNumber, 0).is_whole ||
        !(run->side == SIDE_CPU || run->side == SIDE_GPU) || span_trim(token->before).length > 0 ||
        !g_regex_match_full(search->words.unit, rest->start, (gssize)rest->length, 0, 0, &unit,
                            NULL) ||
        !g_match_info_fetch_pos(unit, 0, NULL, &end))
        return FALSE;
    *rest = (Span){.start = rest->start + end, .length = rest->length - end};
    return TRUE;
}

static void search_line(Search *search, Span rest, guint line)
{
    g_autoptr(GString) label = g_string_new(NULL);
    guint64 context = 0, index = NO_INDEX;
    Run *run = &search->current;
    for (PrintedToken token; printed_next_token(&rest, &token);
         g_string_truncate(label, token.is_index ? label->len : 0)) {
        if (skip_trailing_time(search, line, &token, &rest))
            continue;
        add_words(label, token.before);
        Side side = token.is_index ? SIDE_NONE
                    : fits(search->words.against, token.before)
                        ? SIDE_EITHER
                        : find_side(&search->words, label->str, &token);
        gboolean goes_on = side == SIDE_NONE && label->len == 0 && run->numbers->len > 0 &&
                           run->side != SIDE_NONE && run->side != SIDE_OTHER;
        if (!token.is_index && !goes_on) {
            end_run(search);
            *run = (Run){.side = side,
                         .line = line,
                         .label = g_str_hash(label->str),
                         .topic = hash_topic(&search->words, label->str, side),
                         .is_numbering = is_numbering(&search->words, &token),
                         .context = context,
                         .index = index,
                         .numbers = run->numbers};
        }
        if (!token.is_index)
            g_array_append_val(run->numbers, token.number);
        if (token.number.is_whole && !goes_on && (side == SIDE_NONE || side == SIDE_OTHER)) {
            index = token.number.value >= 0 && token.number.value < 0x1p53
                        ? (guint64)token.number.value
                        : NO_INDEX;
            context = mix(context, index + 1);
        }
    }
    end_run(search);
}

static PrintedNumber fetch_number(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    Span rest = span_of(text);
    PrintedToken token = {0};
    printed_next_token(&rest, &token);
    return token.number;
}

/* It names neither a side, nor a time, a size or the like. A sum of blocks is no count of them. */
static gboolean is_plain_name(Span name, gconstpointer data)
{
    const Words *words = data;
    g_autoptr(GString) label = g_string_new(NULL);
    add_words(label, name);
    g_autofree char *rest =
        g_regex_replace_literal(words->sum_of_parts, label->str, -1, 0, "", 0, NULL);
    return find_side(words, rest, &(PrintedToken){.after = span_of("")}) == SIDE_NONE;
}

static gboolean pair_with_expectation(Search *search, Span text, guint line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(search->words.expectation, text.start, (gssize)text.length, 0, 0,
                            &match, NULL))
        return FALSE;
    g_autofree char *label = g_match_info_fetch_named(match, "label");
    const char *heading_end = strrchr(label, ':');
    if (!is_plain_name(span_of(heading_end ? heading_end : label), &search->words))
        return FALSE;
    add_pair(search, (PrintedPair){.quantity = g_str_hash(label),
                                   .index = NO_INDEX,
                                   .line = line,
                                   .gpu = fetch_number(match, "gpu"),
                                   .cpu = fetch_number(match, "cpu"),
                                   .has_sides = TRUE,
                                   .is_named_alike = TRUE});
    return TRUE;
}

typedef struct {
    GQuark noun;
    gboolean is_cpus;
    guint line;
    PrintedNumber number;
} NamedResult;

static void list_named_results(const Words *words, Span rest, guint line, GArray *results)
{
    for (PrintedToken token; results->len < MOST_PAIRS && printed_next_token(&rest, &token);) {
        g_autoptr(GMatchInfo) match = NULL;
        if (fits(words->unit, token.after) ||
            !g_regex_match_full(words->named_result, token.before.start,
                                (gssize)token.before.length, 0, 0, &match, NULL))
            continue;
        g_autofree char *noun = g_match_info_fetch_named(match, "noun"),
                        *lower = g_ascii_strdown(noun, -1);
        g_autofree char *cpu = g_match_info_fetch_named(match, "cpu");
        NamedResult result = {.noun = g_quark_from_string(lower),
                              .is_cpus = cpu && *cpu,
                              .line = line,
                              .number = token.number};
        g_array_append_val(results, result);
    }
}

/* A benchmark prints the CPU's result once, and then that of each kernel, among its times. */
static void pair_named_results(Search *search, Span output)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(NamedResult));
    Lines lines = lines_of(output);
    for (Span line; lines.number < MOST_PAIRS && lines_next(&lines, &line);)
        list_named_results(&search->words, line, (guint)lines.number, results);
    const NamedResult *cpu = NULL;
    for (guint i = 0; i < results->len; i++) {
        const NamedResult *each = &g_array_index(results, NamedResult, i);
        if (each->is_cpus && cpu &&
            (each->noun != cpu->noun || each->number.value != cpu->number.value))
            return; /* there is no telling which is meant */
        cpu = each->is_cpus ? each : cpu;
    }
    for (guint i = 0; cpu && i < results->len; i++) {
        const NamedResult *each = &g_array_index(results, NamedResult, i);
        if (!each->is_cpus && each->noun == cpu->noun)
            add_pair(search, (PrintedPair){.quantity = g_str_hash(g_quark_to_string(cpu->noun)),
                                           .index = NO_INDEX,
                                           .line = each->line,
                                           .cpu = cpu->number,
                                           .gpu = each->number,
                                           .has_sides = TRUE,
                                           .is_named_alike = TRUE,
                                           .names_result = TRUE});
    }
}

GArray *printed_find_pairs(Span output)
{
    g_autoptr(GArray) previous = g_array_new(FALSE, FALSE, sizeof(PrintedNumber));
    g_autoptr(GArray) current = g_array_new(FALSE, FALSE, sizeof(PrintedNumber));
    g_autoptr(GHashTable) repeats = g_hash_table_new(NULL, NULL);
    Search search = {.words = words_new(),
                     .previous.numbers = previous,
                     .current.numbers = current,
                     .pairs = g_array_new(FALSE, FALSE, sizeof(PrintedPair)),
                     .repeats = repeats};
    Lines lines = lines_of(output);
    for (Span line;
         lines.number < MOST_PAIRS && search.pairs->len < MOST_PAIRS && lines_next(&lines, &line);)
        if (!pair_with_expectation(&search, line, (guint)lines.number))
            search_line(&search, line, (guint)lines.number);
    if (search.pairs->len == 0)
        pair_named_results(&search, output);
    if (search.pairs->len == 0)
        printed_pair_lines(output, MOST_PAIRS, search.pairs);
    printed_pair_tables(output, MOST_PAIRS, is_plain_name, &search.words, search.pairs);
    words_clear(&search.words);
    return search.pairs;
}

/* A column of numbers is padded to its width. */
static gboolean is_same_text(Span first, Span second)
{
    return spans_are_same(span_trim(first), span_trim(second));
}

/* FALSE, with nothing added, if the lines differ in their words or in a time. */
static gboolean pair_lines(const Words *words, Span printed, Span expected, guint line,
                           GArray *pairs)
{
    g_autoptr(GString) label = g_string_new(NULL);
    guint64 quantity = 0, index = NO_INDEX;
    guint before = pairs->len, column = 0;
    gboolean is_alike = TRUE;
    for (PrintedToken own, wanted; is_alike && printed_next_token(&printed, &own); column++) {
        is_alike =
            printed_next_token(&expected, &wanted) && is_same_text(own.before, wanted.before);
        add_words(g_string_truncate(label, 0), own.before);
        quantity = label->len > 0 ? mix(quantity, g_str_hash(label->str)) : quantity;
        if (is_alike && own.number.value != wanted.number.value && is_time(words, label->str, &own))
            is_alike = FALSE;
        if (is_alike && own.is_index && own.number.value == wanted.number.value) {
            index = (guint64)fmin(fabs(own.number.value), 0x1p53);
        } else if (is_alike) {
            PrintedPair pair = {.quantity = quantity,
                                .key = (guint64)line << 32 | column,
                                .index = index,
                                .line = line,
                                .cpu = wanted.number,
                                .gpu = own.number,
                                .has_sides = TRUE};
            g_array_append_val(pairs, pair);
        }
    }
    if (is_alike && is_same_text(printed, expected))
        return TRUE;
    g_array_set_size(pairs, before);
    return FALSE;
}

GArray *printed_pair_with_expected(Span output, Span expected, gboolean *has_other_differences)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(PrintedPair));
    Words words = words_new();
    Lines printed = lines_of(output), wanted = lines_of(expected);
    for (guint line = 1;; line++) {
        Span own = span_of(""), other = span_of("");
        gboolean has_own = lines_next(&printed, &own), has_other = lines_next(&wanted, &other);
        if (!has_own && !has_other)
            break;
        if (pairs->len >= MOST_PAIRS ? !is_same_text(own, other)
                                     : !pair_lines(&words, own, other, line, pairs))
            *has_other_differences = TRUE;
    }
    words_clear(&words);
    return pairs;
}
