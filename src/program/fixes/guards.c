/* Proposals about which threads do the work: a test of the index, a test that stops one step
 * sooner, and a grid that is rounded up. */
#include "program/fixes/proposal.h"

#include <glib/gi18n.h>

/* A variable that is computed from threadIdx. */
typedef struct {
    const Statement *declaration;
    char *name;
} Index;

static void index_clear(Index *index)
{
    g_free(index->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, index_clear)

static const JournalAccess *find_stray(const Proposing *proposing)
{
    const ProgramRun *run = proposing->run;
    for (guint i = 0; i < run->evidence.records->len; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        if (record->kind == JOURNAL_STRAY &&
            evidence_locate_thread(&run->evidence, &record->stray.place, 0).line ==
                proposing->finding->line)
            return &record->stray.access;
    }
    return NULL;
}

/* "i <= n" around the statement, or "if (i > n) return;" before it. */
static void propose_one_less(const Proposing *proposing, const Statement *statement)
{
    const Syntax *syntax = proposing->syntax;
    for (const Statement *around = statement; around; around = around->parent) {
        if (around->kind != STATEMENT_BRANCH && around->kind != STATEMENT_LOOP)
            continue;
        gssize end = syntax_find_closing(syntax, around->first + 1);
        gssize found = syntax_find(syntax, around->first, end, "< =");
        if (found >= 0)
            propose_replacement(proposing, found, found + 1, "<");
    }
    const GPtrArray *siblings = statement_get_body(statement)->children;
    for (guint i = 0; i < siblings->len; i++) {
        const Statement *test = siblings->pdata[i];
        gssize found = syntax_find(syntax, test->first, test->last, ">");
        if (test->kind == STATEMENT_BRANCH && test->last < statement->first && found >= 0 &&
            !lexemes_match(syntax->lexemes, found, "> =") &&
            syntax_find(syntax, found, test->last, "return") >= 0)
            propose_replacement(proposing, found, found, ">=");
    }
}

/* The last before the statement that has both the block's and the thread's place on this axis, or
 * failing that the thread's. */
static Index find_index(const Proposing *proposing, const Statement *statement, const char *axis)
{
    const Syntax *syntax = proposing->syntax;
    g_autofree char *thread = g_strconcat("threadIdx . ", axis, NULL);
    g_autofree char *block = g_strconcat("blockIdx . ", axis, NULL);
    const GPtrArray *siblings = statement_get_body(statement)->children;
    Index index = {0};
    for (guint i = 0; i < siblings->len; i++) {
        const Statement *each = siblings->pdata[i];
        gssize equals = syntax_find(syntax, each->first, each->last, thread);
        /* "t = threadIdx.x; i = blockIdx.x * blockDim.x + t;" */
        if (equals < 0 && index.name && syntax_find(syntax, each->first, each->last, block) >= 0)
            equals = syntax_find(syntax, each->first, each->last, index.name);
        if (each->kind != STATEMENT_PLAIN || each->last >= statement->first || equals < 0 ||
            (index.name && syntax_find(syntax, each->first, each->last, "blockIdx") < 0))
            continue;
        while (equals > each->first && !lexemes_match(syntax->lexemes, equals, "="))
            equals--;
        if (equals <= each->first + 1 ||
            lexemes_at(syntax->lexemes, equals - 1)->kind != LEXEME_WORD)
            continue;
        g_free(index.name);
        index = (Index){.declaration = each,
                        .name = proposing_quote(proposing, equals - 1, equals - 1)};
    }
    return index;
}

static void propose_test(const Proposing *proposing, const Statement *statement,
                         const Statement *declaration, const char *outside, const char *inside)
{
    const Statement *body = statement_get_body(statement);
    /* A thread must not leave before a barrier. */
    if (syntax_find(proposing->syntax, declaration->last, body->last, "__syncthreads") < 0) {
        g_autofree char *guard = g_strdup_printf("if (%s) return;", outside);
        proposal_put_after(proposal_add(proposing, _("Put “%s” after line %u."), guard,
                                        proposing_line_of(proposing, declaration->last)),
                           proposing->syntax, declaration, guard);
        return;
    }
    g_autofree char *word = proposing_quote(proposing, statement->first, statement->first);
    g_autofree char *guarded = g_strdup_printf("if (%s) %s", inside, word);
    proposal_replace(proposal_add(proposing, _("Do line %u only if %s."),
                                  proposing_line_of(proposing, statement->first), inside),
                     proposing->syntax, statement->first, statement->first, guarded);
}

/* The function's parameters that are whole numbers. */
static GPtrArray *list_counts(const Proposing *proposing, const Statement *body)
{
    static const char *const types[] = {"int",  "unsigned", "long", "size_t",
                                        "uint", "uint32_t", NULL};
    const GArray *lexemes = proposing->syntax->lexemes;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (gssize i = body->first - 1; i > 0 && !lexemes_match(lexemes, i, "("); i--)
        if ((lexemes_match(lexemes, i + 1, ",") || lexemes_match(lexemes, i + 1, ")")) &&
            lexeme_is_any(lexemes_at(lexemes, i - 1), types))
            g_ptr_array_insert(names, 0, proposing_quote(proposing, i, i));
    return names;
}

/* A constant of the file whose value is written out as this number, or NULL. */
static char *find_constant(const Proposing *proposing, guint64 value)
{
    g_autofree char *pattern = g_strdup_printf(
        "^(?|[ \\t]*#[ \\t]*define[ \\t]+(\\w+)[ \\t]+|(?:static )?const\\w*[\\w ]* (\\w+) *= *)"
        "\\(?%" G_GUINT64_FORMAT "[uUlL]*\\)?[ \\t]*(;|/|\\r|$)",
        value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, proposing->syntax->text, 0, &match) ? g_match_info_fetch(match, 1)
                                                                    : NULL;
}

/* "s[t] = in[i];" before a sum in shared memory: a thread with no data must still store a value. */
static void propose_padding(const Proposing *proposing, const Statement *statement,
                            const char *plain_use, const char *inside)
{
    const Syntax *syntax = proposing->syntax;
    const Statement *body = statement_get_body(statement);
    g_autofree char *target = proposing_quote(proposing, statement->first, statement->first);
    g_autofree char *declared = g_strconcat(target, " [", NULL);
    gssize bracket = statement->last - 3;
    gssize shared = syntax_find(syntax, body->first, statement->first, "__shared__");
    if (shared < 0 || syntax_find(syntax, shared, statement->first - 1, declared) < 0 ||
        !lexemes_match(syntax->lexemes, bracket - 3, "] =") ||
        !lexemes_match(syntax->lexemes, bracket, plain_use) ||
        syntax_find(syntax, statement->last, body->last, "+ =") < 0)
        return;
    g_autofree char *load = proposing_quote(proposing, bracket - 1, bracket + 2);
    g_autofree char *padded = g_strdup_printf("%s ? %s : 0", inside, load);
    propose_replacement(proposing, bracket - 1, bracket + 2, padded);
}

static void propose_for_one_axis(const Proposing *proposing, const Statement *statement,
                                 const JournalAccess *access, Index x)
{
    g_autofree char *length =
        *access->length_name
            ? g_strdup(access->length_name)
            : find_constant(proposing, access->array_bytes / MAX(access->element_bytes, 1));
    g_autofree char *plain_use = g_strdup_printf("[ %s ]", x.name);
    if (!length || syntax_find(proposing->syntax, statement->first, statement->last, plain_use) < 0)
        return;
    g_autofree char *outside = g_strdup_printf("%s >= %s", x.name, length);
    g_autofree char *inside = g_strdup_printf("%s < %s", x.name, length);
    propose_padding(proposing, statement, plain_use, inside);
    propose_test(proposing, statement, x.declaration, outside, inside);
}

/* "row * width + column" gives the width, and the height is another parameter or the same. */
static void propose_for_rows(const Proposing *proposing, const Statement *statement, Index row,
                             Index column)
{
    const Syntax *syntax = proposing->syntax;
    const Statement *body = statement_get_body(statement);
    g_autofree char *start = g_strconcat(row.name, " *", NULL);
    g_autofree char *end = g_strconcat("+ ", column.name, NULL);
    gssize found = body->first;
    while ((found = syntax_find(syntax, found + 1, body->last, start)) >= 0 &&
           !lexemes_match(syntax->lexemes, found + 3, end))
        continue;
    if (found < 0)
        return;
    g_autofree char *width = proposing_quote(proposing, found + 2, found + 2);
    g_autoptr(GPtrArray) heights = list_counts(proposing, body);
    const Statement *later =
        row.declaration->first > column.declaration->first ? row.declaration : column.declaration;
    guint own;
    if (g_ptr_array_find_with_equal_func(heights, width, g_str_equal, &own))
        g_ptr_array_remove_index(heights, own);
    g_ptr_array_add(heights, g_strdup(width));
    for (guint i = 0; i < heights->len; i++) {
        const char *height = heights->pdata[i];
        g_autofree char *outside =
            g_strdup_printf("%s >= %s || %s >= %s", row.name, height, column.name, width);
        g_autofree char *inside =
            g_strdup_printf("%s < %s && %s < %s", row.name, height, column.name, width);
        propose_test(proposing, statement, later, outside, inside);
    }
}

void propose_guards(const Proposing *proposing)
{
    const JournalAccess *access = find_stray(proposing);
    const Statement *statement =
        syntax_find_at_line(proposing->syntax, proposing->finding->line, "[");
    if (!access || !statement || access->offset < 0)
        return;
    propose_one_less(proposing, statement);
    g_auto(Index) x = find_index(proposing, statement, "x"),
                  y = find_index(proposing, statement, "y");
    if (x.name && y.name) {
        propose_for_rows(proposing, statement, y, x);
        propose_for_rows(proposing, statement, x, y);
    } else if (x.name) {
        propose_for_one_axis(proposing, statement, access, x);
    }
}

/* At the finding's own line, or at one that it mentions. */
static const Statement *find_launch(const Proposing *proposing)
{
    const Finding *finding = proposing->finding;
    const Statement *launch = syntax_find_at_line(proposing->syntax, finding->line, "< < <");
    for (guint i = 0; !launch && finding->also && i < finding->also->len; i++) {
        const FindingPlace *place = &g_array_index(finding->also, FindingPlace, i);
        if (g_strcmp0(place->file, finding->file) == 0)
            launch = syntax_find_at_line(proposing->syntax, place->line, "< < <");
    }
    return launch;
}

/* "n / threads" or "ceil(n / threads)", in the launch or where its grid is declared. */
void propose_more_blocks(const Proposing *proposing)
{
    const Syntax *syntax = proposing->syntax;
    const Statement *launch = find_launch(proposing);
    if (!launch)
        return;
    gssize first = syntax_find(syntax, launch->first, launch->last, "< < <") + 3;
    g_autofree char *name = proposing_quote(proposing, first, first);
    if (lexemes_match(syntax->lexemes, first + 1, ","))
        first = syntax_find(syntax, statement_get_body(launch)->first, first, name) + 2;
    gboolean is_in_ceil = lexemes_match(syntax->lexemes, first, "ceil (");
    gssize grid = first + (is_in_ceil ? 2 : 0);
    if (lexemes_at(syntax->lexemes, grid)->kind == LEXEME_MARK ||
        !lexemes_match(syntax->lexemes, grid + 1, "/"))
        return;
    gssize last = grid + (lexemes_match(syntax->lexemes, grid + 3, ".") ? 4 : 2);
    g_autofree char *count = proposing_quote(proposing, grid, grid);
    g_autofree char *threads = proposing_quote(proposing, grid + 2, last);
    g_autofree char *rounded = g_strdup_printf("(%s + %s - 1) / %s", count, threads, threads);
    propose_replacement(proposing, first, last + is_in_ceil, rounded);
}
