/* Splits C++ into lexemes. It accepts any bytes, and gives up on an open quote at its line's end.
 */
#include "device/compiler/mend/lexer.h"

#define LONGEST_RAW_DELIMITER 16 /* from the C++ standard */

gunichar character_at(const char *at, const char **end)
{
    gunichar character = g_utf8_get_char_validated(at, -1);
    gboolean is_valid = (gint32)character >= 0;
    *end = is_valid ? g_utf8_next_char(at) : at + 1;
    return is_valid ? character : (guchar)*at;
}

gunichar straighten_quote(gunichar character)
{
    switch (character) {
    case U'“':
    case U'”':
    case U'„':
    case U'″':
        return '"';
    case U'‘':
    case U'’':
    case U'′':
        return '\'';
    default:
        return character;
    }
}

/* A literal that opens with a straight mark may hold curly ones, and ends with one only if its line
 * has no straight mark to end it. */
static const char *end_of_literal(const char *start)
{
    const char *at, *last_curly = NULL;
    gunichar opening = character_at(start, &at), straight = straighten_quote(opening);
    while (*at && *at != '\n') {
        gunichar character = character_at(at, &at);
        if (character == '\\' && *at)
            character_at(at + g_str_has_prefix(at, "\r\n"), &at);
        else if (character == straight)
            return at;
        else if (straighten_quote(character) == straight && opening != straight)
            return at;
        else if (straighten_quote(character) == straight)
            last_curly = at;
    }
    return last_curly ? last_curly : at;
}

/* R"delimiter( … )delimiter", from its first quotation mark. */
static const char *end_of_raw_string(const char *quote)
{
    gsize length = strcspn(quote + 1, "(\n");
    if (quote[1 + length] != '(' || length > LONGEST_RAW_DELIMITER)
        return end_of_literal(quote);
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, quote + 1);
    const char *end = strstr(quote, closing);
    return end ? end + strlen(closing) : quote + strlen(quote);
}

static gboolean is_word_character(gunichar character)
{
    return character == '_' || character == '$' || g_unichar_isalnum(character);
}

/* A number may hold points, and apostrophes between its digits. */
static const char *end_of_word(const char *at, gboolean is_number)
{
    for (const char *next; *at; at = next) {
        gunichar character = character_at(at, &next);
        gboolean joins_digits = character == '.' || (character == '\'' && g_ascii_isalnum(*next));
        if (!is_word_character(character) && !(is_number && joins_digits))
            break;
    }
    return at;
}

/* `at` itself if no comment starts there. */
static const char *end_of_comment(const char *at)
{
    if (g_str_has_prefix(at, "//"))
        return at + strcspn(at, "\n");
    if (!g_str_has_prefix(at, "/*"))
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static Lexeme read_lexeme(const char *start)
{
    const char *end;
    gunichar first = straighten_quote(character_at(start, &end));
    LexemeKind kind = LEXEME_MARK;
    if (first == '"' || first == '\'') {
        kind = first == '"' ? LEXEME_STRING : LEXEME_CHARACTER;
        end = end_of_literal(start);
    } else if (is_word_character(first)) {
        kind = g_ascii_isdigit(*start) ? LEXEME_NUMBER : LEXEME_WORD;
        end = end_of_word(start, kind == LEXEME_NUMBER);
        if (*end == '"' && end[-1] == 'R' && end - start <= (gssize)strlen("u8R")) {
            kind = LEXEME_STRING;
            end = end_of_raw_string(end);
        }
    }
    return (Lexeme){.kind = kind, .text = {.start = start, .length = end - start}};
}

GArray *lexemes_split(const char *text)
{
    GArray *lexemes = g_array_new(FALSE, FALSE, sizeof(Lexeme));
    guint line = 1;
    gboolean starts_line = TRUE;
    for (const char *at = text, *end; *at; at = end) {
        end = *at == '/' ? end_of_comment(at) : at;
        if (g_ascii_isspace(*at)) {
            end = at + 1;
            starts_line |= *at == '\n';
        } else if (end == at) {
            Lexeme lexeme = read_lexeme(at);
            lexeme.line = line;
            lexeme.starts_line = starts_line;
            g_array_append_val(lexemes, lexeme);
            starts_line = FALSE;
            end = at + lexeme.text.length;
        }
        for (; at < end; at++)
            line += *at == '\n';
    }
    return lexemes;
}

const Lexeme *lexemes_at(const GArray *lexemes, gssize index)
{
    static const Lexeme outside = {.kind = LEXEME_END, .text = {.start = ""}, .starts_line = TRUE};
    return index >= 0 && index < lexemes->len ? &g_array_index(lexemes, Lexeme, index) : &outside;
}

gboolean lexemes_match(const GArray *lexemes, gssize index, const char *pattern)
{
    for (const char *word = pattern;; index++) {
        gsize length = strcspn(word, " ");
        Span text = lexemes_at(lexemes, index)->text;
        if (text.length != length || memcmp(text.start, word, length) != 0)
            return FALSE;
        if (!word[length])
            return TRUE;
        word += length + 1;
    }
}

gboolean lexeme_is(const Lexeme *lexeme, const char *text)
{
    return strncmp(lexeme->text.start, text, lexeme->text.length) == 0 &&
           text[lexeme->text.length] == '\0';
}

gboolean lexeme_is_any(const Lexeme *lexeme, const char *const *texts)
{
    for (; *texts; texts++)
        if (lexeme_is(lexeme, *texts))
            return TRUE;
    return FALSE;
}
