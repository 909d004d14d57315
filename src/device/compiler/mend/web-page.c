/* Undoes what forums, blogs and slides do to code. Nothing that is changed here could compile. */
#include "device/compiler/mend/editor.h"
#include "device/compiler/mend/mend.h"

#include <glib/gi18n.h>

/* Unicode's full-width forms mirror ASCII's from "!" to "~". */
#define FIRST_FULL_WIDTH 0xff01
#define LAST_FULL_WIDTH 0xff5e

/* A page that was saved as its HTML. There the strings are damaged too. */
static void mend_entities(char **text, const char *file, GPtrArray *messages)
{
    static const char *const entities[][2] = {
        {"&lt;", "<"},   {"&gt;", ">"},   {"&quot;", "\""}, {"&#39;", "'"},
        {"&#039;", "'"}, {"&nbsp;", " "}, {"&amp;", "&"},
    };
    g_auto(SourceEditor) editor = source_editor_begin(text, file, messages);
    guint line = 0;
    for (gssize i = 0; i < editor.lexemes->len && !line; i++)
        if (lexemes_match(editor.lexemes, i, "# include & lt ;") ||
            lexemes_match(editor.lexemes, i, "& lt ; & lt ;"))
            line = lexemes_at(editor.lexemes, i)->line;
    if (!line)
        return;
    source_editor_tell(&editor, line, _("HTML’s &lt; and its like are read as < and so on."));
    for (const char *at = strchr(*text, '&'); at; at = strchr(at + 1, '&'))
        for (gsize i = 0; i < G_N_ELEMENTS(entities); i++)
            if (strncmp(at, entities[i][0], strlen(entities[i][0])) == 0)
                source_editor_replace(
                    &editor, (Span){.start = at, .length = strlen(entities[i][0])}, entities[i][1]);
}

static void straighten(SourceEditor *editor, guint line, const char *at)
{
    const char *end;
    gunichar curly = character_at(at, &end), straight = straighten_quote(curly);
    if (straight == curly)
        return;
    source_editor_replace(editor, (Span){.start = at, .length = end - at},
                          straight == '"' ? "\"" : "'");
    source_editor_tell(editor, line, _("Curly quotes are read as straight ones."));
}

static void mend_quotes(SourceEditor *editor, const Lexeme *literal)
{
    const char *start = literal->text.start;
    const char *last = g_utf8_find_prev_char(start, start + literal->text.length);
    straighten(editor, literal->line, start);
    if (last && last != start)
        straighten(editor, literal->line, last);
}

/* Pages turn both - and -- into a dash. Only -- lacks an operand on one side. */
static const char *read_dash(const GArray *lexemes, gssize at)
{
    static const char *const ends[] = {";", ")", "]", ",", NULL};
    static const char *const starts[] = {";", "{", "}", NULL};
    gboolean is_decrement = lexeme_is_any(lexemes_at(lexemes, at + 1), ends) ||
                            lexeme_is_any(lexemes_at(lexemes, at - 1), starts);
    return is_decrement ? "--" : "-";
}

static void mend_mark(SourceEditor *editor, gssize at)
{
    const char *end;
    gunichar mark = character_at(lexemes_at(editor->lexemes, at)->text.start, &end);
    const char *typographic = _("Typographic signs, such as – and …, are read as plain ones.");
    if (g_unichar_isspace(mark) || g_unichar_type(mark) == G_UNICODE_FORMAT)
        source_editor_mend(editor, at, at, g_unichar_isspace(mark) ? " " : "",
                           _("No-break spaces and invisible characters are passed over."));
    else if (mark == U'–' || mark == U'—')
        source_editor_mend(editor, at, at, read_dash(editor->lexemes, at), typographic);
    else if (mark == U'−' || mark == U'‐' || mark == U'‑')
        source_editor_mend(editor, at, at, "-", typographic);
    else if (mark == U'…')
        source_editor_mend(editor, at, at, "...", typographic);
    else if (mark == U'∗')
        source_editor_mend(editor, at, at, "*", typographic);
    else if (mark >= FIRST_FULL_WIDTH && mark <= LAST_FULL_WIDTH)
        source_editor_mend(editor, at, at, (char[]){(char)(mark - FIRST_FULL_WIDTH + '!'), 0},
                           typographic);
}

/* The last lexeme of a forum's tag that starts here, or -1. `table[code]` is none. */
static gssize find_tag(const GArray *lexemes, gssize at)
{
    static const char *const names[] = {"code", "codebox", "CODE", "CODEBOX", NULL};
    static const char *const statement_ends[] = {"", ";", "}", NULL};
    const Lexeme *first = lexemes_at(lexemes, at);
    if (lexemes_match(lexemes, at, "` ` `"))
        return at + (lexemes_at(lexemes, at + 3)->starts_line ? 2 : 3) +
               (lexemes_match(lexemes, at + 3, "c + +") ? 2 : 0);
    if (!lexeme_is(first, "["))
        return -1;
    gboolean closes = lexemes_match(lexemes, at + 1, "/");
    gboolean is_named = lexeme_is_any(lexemes_at(lexemes, at + 1 + closes), names) &&
                        lexemes_match(lexemes, at + 2 + closes, "]");
    gboolean opens = first->starts_line && !lexemes_match(lexemes, at + 3, "(") &&
                     lexeme_is_any(lexemes_at(lexemes, at - 1), statement_ends);
    return is_named && (closes || opens) ? at + 2 + closes : -1;
}

static void mend_marks(char **text, const char *file, GPtrArray *messages)
{
    g_auto(SourceEditor) editor = source_editor_begin(text, file, messages);
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        gssize tag_end = lexeme->kind == LEXEME_MARK ? find_tag(editor.lexemes, i) : -1;
        if (tag_end >= 0)
            source_editor_mend(&editor, i, tag_end, "",
                               _("A forum’s tags, such as [codebox], are passed over."));
        else if (lexeme->kind == LEXEME_MARK)
            mend_mark(&editor, i);
        else if (lexeme->kind == LEXEME_STRING || lexeme->kind == LEXEME_CHARACTER)
            mend_quotes(&editor, lexeme);
    }
}

/* Markdown takes a line's # for a heading. */
static gboolean has_lost_its_sign(const GArray *lexemes, gssize at)
{
    const Lexeme *word = lexemes_at(lexemes, at), *next = lexemes_at(lexemes, at + 1);
    if (!word->starts_line || next->starts_line || lexemes_match(lexemes, at - 1, "\\"))
        return FALSE;
    if (lexeme_is(word, "include"))
        return next->kind == LEXEME_STRING ||
               (lexeme_is(next, "<") &&
                !memchr(word->text.start, ';', strcspn(word->text.start, "\n")));
    return lexeme_is(word, "define") && next->kind == LEXEME_WORD;
}

static void mend_directives(char **text, const char *file, GPtrArray *messages)
{
    g_auto(SourceEditor) editor = source_editor_begin(text, file, messages);
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        if (has_lost_its_sign(editor.lexemes, i))
            source_editor_mend(&editor, i, i, lexeme_is(lexeme, "include") ? "#include" : "#define",
                               _("The missing # of #include and #define is put back."));
        else if (lexeme->starts_line && lexemes_match(editor.lexemes, i, "# include") &&
                 lexemes_at(editor.lexemes, i + 2)->starts_line)
            /* A browser took <stdio.h> for a tag. */
            source_editor_mend(&editor, i, i + 1, "#include <lockstep-usual.h>",
                               _("An #include that names nothing is given the usual headers."));
    }
}

void mend_characters(char **text, const char *file, GPtrArray *messages)
{
    mend_entities(text, file, messages);
    mend_marks(text, file, messages);
    mend_directives(text, file, messages);
}

/* Whether a declaration of something goes on here. */
static gboolean starts_type(const GArray *lexemes, gssize at)
{
    static const char *const types[] = {"void",   "bool",     "char",   "short",      "int",
                                        "long",   "float",    "double", "unsigned",   "volatile",
                                        "static", "inline",   "struct", "__device__", "device",
                                        "host",   "__host__", NULL};
    const Lexeme *first = lexemes_at(lexemes, at);
    return !first->starts_line &&
           (lexeme_is_any(first, types) ||
            (first->kind == LEXEME_WORD && lexemes_at(lexemes, at + 1)->kind == LEXEME_WORD &&
             !lexemes_at(lexemes, at + 1)->starts_line && !lexeme_is(first, "const")));
}

/* "global" of "global", "_global_" and "__global", but nothing of "__global__". */
static char *bare_word(const Lexeme *word)
{
    const char *start = word->text.start, *end = start + word->text.length;
    while (start < end && *start == '_')
        start++;
    while (start < end && end[-1] == '_')
        end--;
    gboolean is_whole = word->text.length - (end - start) >= strlen("____");
    return g_strndup(start, is_whole ? 0 : end - start);
}

static void mend_word(SourceEditor *editor, gssize at, const MendContext *context)
{
    static const char *const qualifiers[] = {"global", "device",   "host",
                                             "shared", "constant", NULL};
    static const char *const openers[] = {
        "", ";", "{", "}", ">", "static", "extern", "inline", "volatile", "host", "device", NULL};
    const GArray *lexemes = editor->lexemes;
    const Lexeme *word = lexemes_at(lexemes, at);
    g_autofree char *spelled = g_strndup(word->text.start, word->text.length);
    g_autofree char *bare = bare_word(word);
    gboolean is_bold =
        lexemes_match(lexemes, at - 2, "* *") && lexemes_match(lexemes, at + 1, "* *");
    gssize first = is_bold ? at - 2 : at, last = is_bold ? at + 2 : at;

    g_autofree char *whole = NULL;
    if (g_strv_contains(qualifiers, bare) && starts_type(lexemes, last + 1) &&
        (lexemes_at(lexemes, first)->starts_line ||
         lexeme_is_any(lexemes_at(lexemes, first - 1), openers)))
        whole = g_strdup_printf("__%s__", bare);
    else if (g_str_equal(bare, "syncthreads") && !g_str_has_prefix(spelled, "__") &&
             lexemes_match(lexemes, at + 1, "( ) ;"))
        whole = g_strdup("__syncthreads");
    if (!whole || g_hash_table_contains(context->defined, spelled))
        return;
    g_autofree char *why = g_strdup_printf(_("%s is read as %s."), spelled, whole);
    source_editor_mend(editor, first, last, whole, why);
}

void mend_underscores(char **text, const char *file, const MendContext *context,
                      GPtrArray *messages)
{
    g_auto(SourceEditor) editor = source_editor_begin(text, file, messages);
    for (gssize i = 0; i < editor.lexemes->len; i++)
        if (lexemes_at(editor.lexemes, i)->kind == LEXEME_WORD)
            mend_word(&editor, i, context);
}
