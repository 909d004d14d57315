/* PTX's tokens. Its messages are not translated: only a damaged compiler's output can cause one. */
#include "device/ptx/read/lexer.h"

#include "base/errors.h"

#include <string.h>

#define MOST_QUOTED 40
#define SIGN_OF_F32 ((guint64)1 << 31)
#define SIGN_OF_F64 ((guint64)1 << 63)

static gboolean is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || character == '%';
}

static const char *skip_blanks(const char *text, guint *line)
{
    for (;;) {
        if (g_ascii_isspace(*text)) {
            *line += *text++ == '\n';
        } else if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*') {
            for (text += 2; *text && !(text[0] == '*' && text[1] == '/'); text++)
                *line += *text == '\n';
            text += *text ? 2 : 0;
        } else {
            return text;
        }
    }
}

static const char *end_of_name(const char *text, gboolean may_have_colons)
{
    while (is_name_character(*text) || (may_have_colons && text[0] == ':' && text[1] == ':'))
        text += *text == ':' ? 2 : 1;
    return text;
}

static gboolean has_letter_prefix(const char *number)
{
    return number[0] == '0' && number[1] && strchr("xXfFdDbB", number[1]);
}

static const char *end_of_number(const char *start)
{
    const char *text = start;
    while (g_ascii_isalnum(*text) || *text == '.' ||
           ((*text == '-' || *text == '+') && g_ascii_tolower(text[-1]) == 'e' &&
            !has_letter_prefix(start)))
        text++;
    return text;
}

static const char *end_of_string(const char *text)
{
    while (*text && *text != '"' && *text != '\n')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

void ptx_lexer_advance(PtxLexer *lexer)
{
    const char *start = skip_blanks(lexer->rest, &lexer->line), *end;
    if (!*start) {
        lexer->kind = PTX_END;
        end = start;
    } else if (g_ascii_isdigit(*start)) {
        lexer->kind = PTX_NUMBER;
        end = end_of_number(start);
    } else if (is_name_character(*start)) {
        lexer->kind = PTX_NAME;
        end = end_of_name(start, FALSE);
    } else if (*start == '.') {
        lexer->kind = PTX_DIRECTIVE;
        end = end_of_name(++start, TRUE);
    } else if (*start == '"') {
        lexer->kind = PTX_STRING;
        end = end_of_string(++start);
    } else {
        lexer->kind = PTX_MARK;
        end = start + 1;
    }
    lexer->start = start;
    lexer->length = end - start;
    lexer->rest = end + (lexer->kind == PTX_STRING && *end == '"');
}

PtxLexer ptx_lexer_start(const char *text)
{
    PtxLexer lexer = {.line = 1, .rest = text};
    ptx_lexer_advance(&lexer);
    return lexer;
}

gboolean ptx_lexer_is(const PtxLexer *lexer, PtxTokenKind kind, const char *text)
{
    return lexer->kind == kind && strncmp(lexer->start, text, lexer->length) == 0 &&
           text[lexer->length] == '\0';
}

gboolean ptx_lexer_is_mark(const PtxLexer *lexer, char mark)
{
    return lexer->kind == PTX_MARK && *lexer->start == mark;
}

gboolean ptx_lexer_take(PtxLexer *lexer, PtxTokenKind kind, const char *text)
{
    if (!ptx_lexer_is(lexer, kind, text))
        return FALSE;
    ptx_lexer_advance(lexer);
    return TRUE;
}

gboolean ptx_lexer_take_mark(PtxLexer *lexer, char mark)
{
    return ptx_lexer_take(lexer, PTX_MARK, (char[]){mark, '\0'});
}

const char *ptx_lexer_take_text(PtxLexer *lexer, GStringChunk *strings)
{
    g_autofree char *text = g_utf8_make_valid(lexer->start, (gssize)lexer->length);
    ptx_lexer_advance(lexer);
    return g_string_chunk_insert_const(strings, text);
}

gboolean ptx_lexer_fail(const PtxLexer *lexer, const char *expected, GError **error)
{
    g_autofree char *found =
        g_utf8_make_valid(lexer->start, (gssize)MIN(lexer->length, MOST_QUOTED));
    return fail_at_line(error, "PTX", lexer->line, "expected %s, and found “%s”.", expected, found);
}

gboolean ptx_lexer_expect_mark(PtxLexer *lexer, char mark, GError **error)
{
    return ptx_lexer_take_mark(lexer, mark) ||
           ptx_lexer_fail(lexer, (char[]){'\'', mark, '\'', '\0'}, error);
}

static gboolean parse_literal(const PtxLexer *lexer, PtxLiteral *literal)
{
    const char *text = lexer->start;
    char prefix = has_letter_prefix(text) ? g_ascii_tolower(text[1]) : '\0', *end;
    if (prefix) {
        literal->kind = prefix == 'f'   ? PTX_LITERAL_F32
                        : prefix == 'd' ? PTX_LITERAL_F64
                                        : PTX_LITERAL_INTEGER;
        literal->bits = g_ascii_strtoull(text + 2, &end, prefix == 'b' ? 2 : 16);
    } else if (strspn(text, "0123456789U") < lexer->length) {
        double value = g_ascii_strtod(text, &end);
        literal->kind = PTX_LITERAL_F64;
        memcpy(&literal->bits, &value, sizeof value);
    } else {
        literal->kind = PTX_LITERAL_INTEGER;
        literal->bits = g_ascii_strtoull(text, &end, 0);
    }
    return end + (*end == 'U') == text + lexer->length;
}

gboolean ptx_lexer_expect_literal(PtxLexer *lexer, PtxLiteral *literal, GError **error)
{
    gboolean is_negative = ptx_lexer_take_mark(lexer, '-');
    if (lexer->kind != PTX_NUMBER || !parse_literal(lexer, literal))
        return ptx_lexer_fail(lexer, "a number", error);
    if (is_negative && literal->kind == PTX_LITERAL_INTEGER)
        literal->bits = -literal->bits;
    else if (is_negative)
        literal->bits ^= literal->kind == PTX_LITERAL_F32 ? SIGN_OF_F32 : SIGN_OF_F64;
    ptx_lexer_advance(lexer);
    return TRUE;
}

gboolean ptx_lexer_expect_count(PtxLexer *lexer, guint64 most, guint64 *count, GError **error)
{
    PtxLiteral literal;
    if (lexer->kind != PTX_NUMBER || !parse_literal(lexer, &literal) ||
        literal.kind != PTX_LITERAL_INTEGER || literal.bits > most)
        return ptx_lexer_fail(lexer, "a whole number that is not too large", error);
    *count = literal.bits;
    ptx_lexer_advance(lexer);
    return TRUE;
}

gboolean ptx_lexer_read_offset(PtxLexer *lexer, gint64 *offset, GError **error)
{
    guint64 total = 0;
    while (ptx_lexer_take_mark(lexer, '+') || ptx_lexer_is_mark(lexer, '-')) {
        PtxLiteral literal;
        if (!ptx_lexer_expect_literal(lexer, &literal, error))
            return FALSE;
        total += literal.bits;
    }
    *offset = (gint64)total;
    return TRUE;
}

gboolean ptx_lexer_skip_statement(PtxLexer *lexer, GError **error)
{
    while (lexer->kind != PTX_END && !ptx_lexer_is_mark(lexer, ';'))
        ptx_lexer_advance(lexer);
    return ptx_lexer_expect_mark(lexer, ';', error);
}

gboolean ptx_lexer_skip_braces(PtxLexer *lexer, GError **error)
{
    if (!ptx_lexer_expect_mark(lexer, '{', error))
        return FALSE;
    for (gsize depth = 1; depth > 0; ptx_lexer_advance(lexer)) {
        if (lexer->kind == PTX_END)
            return ptx_lexer_fail(lexer, "'}'", error);
        depth += ptx_lexer_is_mark(lexer, '{');
        depth -= ptx_lexer_is_mark(lexer, '}');
    }
    return TRUE;
}
