/* Works on lexemes, so comments and strings are left alone. A change that the compiler refuses, or
 * that alters what the program does, costs only its experiment. */
#include "program/rounding/variants.h"

#include "device/compiler/mend/editor.h"

/* Those that have a form ending in f, and so may have an intrinsic too. */
#define FUNCTIONS                                                                                  \
    "a?(sin|cos|tan)h?|atan2|sincos|(sin|cos|sincos)pi|exp(2|10|m1)?|log(2|10|1p)?|pow|r?sqrt|"    \
    "r?cbrt|r?hypot|erfc?(inv)?|normcdf(inv)?|[lt]gamma|fabs|fmin|fmax|fmod|fdim|fma|floor|ceil|"  \
    "trunc|l?l?round|l?l?rint|nearbyint|copysign|remainder|ldexp|frexp|modf|r?norm[34]d"
#define INTRINSICS "sin|cos|tan|tanh|sincos|exp|exp10|log|log2|log10|pow"

#define LONGEST_SIZE 100 /* lexemes */

/* What a changed text may call. It stands before the first line. */
static const char prelude[] =
    "#ifndef LOCKSTEP_VARIANT\n"
    "#define LOCKSTEP_VARIANT\n"
    "#define lockstep_divide(a, b) ((a) / (b))\n"
    "#define lockstep_saturate(a) fmin(fmax((a), 0.0), 1.0)\n"
    "#define lockstep_elapsed(to, ...) [&] { float ms = 0; "
    "cudaError_t error = cudaEventElapsedTime(&ms, __VA_ARGS__); *(to) = ms; return error; }()\n"
    "#endif\n"
    "#line 1\n";

typedef struct {
    const char *pattern, *replacement;
} Rename;

static const Rename to_doubles[] = {
    {"^(make_)?float([1-4]?)$", "\\1double\\2"},
    {"^(" FUNCTIONS ")f$", "\\1"},
    {"^__(" INTRINSICS ")f$", "\\1"},
    {"^__f(add|sub|mul|div|rcp|sqrt)_(r[nzud])$", "__d\\1_\\2"},
    {"^__fmaf_(r[nzud])$", "__fma_\\1"},
    {"^__frsqrt_rn$", "rsqrt"},
    {"^__float2(u?int|u?ll)_(r[nzud])$", "__double2\\1_\\2"},
    {"^(__)?fdividef$", "lockstep_divide"},
    {"^__saturatef$", "lockstep_saturate"},
    {"^cudaEventElapsedTime$", "lockstep_elapsed"},
    {"^cublasSgemm$", "cublasDgemm"},
    {"^strtof$", "strtod"},
    {0},
};

static const Rename to_floats[] = {
    {"^(make_)?double([1-4]?)$", "\\1float\\2"},
    {"^__d(add|sub|mul|div|rcp|sqrt)_(r[nzud])$", "__f\\1_\\2"},
    {"^cublasDgemm$", "cublasSgemm"},
    {0},
};

static const Rename to_library[] = {
    {"^__(" INTRINSICS ")f$", "\\1f"},
    {"^__fdividef$", "lockstep_divide"},
    {0},
};

static void rename_words(char **text, const Rename *renames)
{
    for (; renames->pattern; renames++) {
        g_autoptr(GRegex) pattern = g_regex_new(renames->pattern, G_REGEX_RAW, 0, NULL);
        g_auto(SourceEditor) editor = source_editor_begin(text, NULL, NULL);
        for (gssize i = 0; i < editor.lexemes->len; i++) {
            const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
            Span word = lexeme->text, owner = lexemes_at(editor.lexemes, i - 2)->text;
            /* A distribution of another type draws other numbers. */
            gboolean is_kept = lexemes_match(editor.lexemes, i + 1, ". h") ||
                               lexemes_match(editor.lexemes, i - 1, "long") ||
                               (owner.length > 0 &&
                                g_strstr_len(owner.start, (gssize)owner.length, "_distribution"));
            if (lexeme->kind != LEXEME_WORD || is_kept ||
                !g_regex_match_full(pattern, word.start, (gssize)word.length, 0, 0, NULL, NULL))
                continue;
            g_autofree char *own = g_strndup(word.start, word.length);
            g_autofree char *renamed =
                g_regex_replace(pattern, own, -1, 0, renames->replacement, 0, NULL);
            source_editor_replace(&editor, word, renamed);
        }
    }
}

/* The lexer parts a number at a leading point, and at its exponent's sign. */
static void change_literals(char **text, gboolean to_double)
{
    g_autoptr(GRegex) literal = g_regex_new(
        "\\G(\\d*\\.\\d*(e[-+]?\\d+)?|\\d+e[-+]?\\d+|0x[\\da-f.]+p[-+]?\\d+)(f?)(?![\\w.])",
        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_auto(SourceEditor) editor = source_editor_begin(text, NULL, NULL);
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        const char *start = lexeme->text.start;
        if (lexeme->kind != LEXEME_NUMBER)
            continue;
        start -= start > *text && start[-1] == '.';
        g_autoptr(GMatchInfo) match = NULL;
        int from, to;
        if (g_regex_match_full(literal, start, (gssize)strcspn(start, " ,;)\n"), 0, 0, &match,
                               NULL) &&
            g_match_info_fetch_pos(match, 3, &from, &to))
            source_editor_replace(&editor, (Span){.start = start + from, .length = to - from},
                                  to_double ? "" : "f");
    }
}

static void replace_in_string(SourceEditor *editor, const Lexeme *string, const char *pattern,
                              const char *replacement)
{
    g_autoptr(GRegex) conversion = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *own = g_strndup(string->text.start, string->text.length);
    g_autofree char *changed = g_regex_replace(conversion, own, -1, 0, replacement, 0, NULL);
    source_editor_replace(editor, string->text, changed);
}

/* What goes to a file may be read again by position, and so is left alone. */
static void change_formats(char **text, gboolean to_double, gboolean prints_in_full)
{
    static const char *const readers[] = {"scanf", "fscanf", "sscanf", NULL};
    g_auto(SourceEditor) editor = source_editor_begin(text, NULL, NULL);
    enum { OTHER, READS, PRINTS } call = OTHER;
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        if (lexeme_is_any(lexeme, readers))
            call = READS;
        else if (lexeme_is(lexeme, "printf") ||
                 lexemes_match(editor.lexemes, i, "fprintf ( stderr") ||
                 lexemes_match(editor.lexemes, i, "fprintf ( stdout"))
            call = prints_in_full ? PRINTS : OTHER;
        else if (lexeme_is(lexeme, ";"))
            call = OTHER;
        else if (lexeme->kind == LEXEME_STRING && call == READS)
            replace_in_string(&editor, lexeme, "%%(*SKIP)(*F)|%(\\d*)l?([feg])",
                              to_double ? "%\\1l\\2" : "%\\1\\2");
        else if (lexeme->kind == LEXEME_STRING && call == PRINTS)
            replace_in_string(&editor, lexeme, "%%(*SKIP)(*F)|%([-+ ]?)\\d*(\\.\\d+)?l?[fFeEgG]",
                              "%\\g<1>.17g");
        else if (prints_in_full && lexemes_match(editor.lexemes, i, "cout < <"))
            source_editor_replace(&editor, lexeme->text, "cout << lockstep_in_full");
    }
}

/* Takes `changed`. */
static char *finish(const char *text, char *changed)
{
    static const char manipulator[] =
        "#if defined __cplusplus && !defined LOCKSTEP_IN_FULL\n"
        "#define LOCKSTEP_IN_FULL\n"
        "#include <ostream>\n"
        "inline std::ostream &lockstep_in_full(std::ostream &to) { to.precision(17); return to; }\n"
        "#endif\n";
    g_autofree char *own = changed;
    if (g_str_equal(own, text))
        return NULL;
    if (!strstr(own, "lockstep_"))
        return g_steal_pointer(&own);
    const char *start = own + (g_str_has_prefix(own, "\ufeff") ? strlen("\ufeff") : 0);
    return g_strconcat(strstr(own, "lockstep_in_full") ? manipulator : "", prelude, start, NULL);
}

static char *change_precision(const char *text, gboolean to_double, gboolean prints_in_full)
{
    char *changed = g_strdup(text);
    rename_words(&changed, to_double ? to_doubles : to_floats);
    change_literals(&changed, to_double);
    change_formats(&changed, to_double, prints_in_full);
    return finish(text, changed);
}

char *variant_in_doubles(const char *text, gboolean prints_in_full)
{
    return change_precision(text, TRUE, prints_in_full);
}

char *variant_in_floats(const char *text, gboolean prints_in_full)
{
    return change_precision(text, FALSE, prints_in_full);
}

static int nesting_of(const Lexeme *lexeme, const char *opening, const char *closing)
{
    return lexeme_is(lexeme, opening) - lexeme_is(lexeme, closing);
}

static gboolean is_size_of_float(const GArray *lexemes, gssize at)
{
    static const char *const after_a_mark[] = {"* 4", ", 4 ,", ", 4 )", "( 4 )"};
    for (gsize i = 0; i < G_N_ELEMENTS(after_a_mark); i++)
        if (lexemes_match(lexemes, at - 1, after_a_mark[i]))
            return TRUE;
    return lexemes_match(lexemes, at, "4 *");
}

/* The last such 4 before the statement or the call ends, or −1. A sizeof there leaves no need. */
static gssize find_size(const GArray *lexemes, gssize word)
{
    gboolean is_call = lexemes_match(lexemes, word + 1, "(");
    gssize size = -1;
    for (gssize i = word + 1, depth = 0; i < MIN(lexemes->len, word + LONGEST_SIZE); i++) {
        const Lexeme *lexeme = lexemes_at(lexemes, i);
        depth += nesting_of(lexeme, "(", ")");
        if (lexeme_is(lexeme, "sizeof"))
            return -1;
        if (lexeme_is(lexeme, ";") || (depth == 0 && (is_call || lexeme_is(lexeme, ","))))
            break;
        size = is_size_of_float(lexemes, i) ? i : size;
    }
    return size;
}

static void widen_sizes(char **text)
{
    static const char about_memory[] = "(?i)^\\w*((alloc|memcpy|memset)\\w* ?\\(|(bytes|size) ?=)";
    g_auto(SourceEditor) editor = source_editor_begin(text, NULL, NULL);
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        Span word = lexemes_at(editor.lexemes, i)->text;
        word.length = strnlen(word.start, word.length + strlen(" ("));
        gssize size = span_match(word, about_memory, NULL, 0) ? find_size(editor.lexemes, i) : -1;
        if (size < 0)
            continue;
        source_editor_replace(&editor, lexemes_at(editor.lexemes, size)->text, "8");
        i = size;
    }
}

char *variant_with_wide_sizes(const char *text)
{
    char *changed = g_strdup(text);
    widen_sizes(&changed);
    return finish(text, changed);
}

char *variant_without_intrinsics(const char *text)
{
    char *changed = g_strdup(text);
    rename_words(&changed, to_library);
    return finish(text, changed);
}

/* The line at which the variable named here is first added to; 0 if it is not, or if something
 * points at it. */
static guint find_addition(const GArray *lexemes, gssize name)
{
    g_autofree char *word =
        g_strndup(lexemes_at(lexemes, name)->text.start, lexemes_at(lexemes, name)->text.length);
    guint line = 0;
    for (gssize i = name + 1, depth = 0; i < lexemes->len && depth >= 0; i++) {
        depth += nesting_of(lexemes_at(lexemes, i), "{", "}");
        if (!lexeme_is(lexemes_at(lexemes, i), word))
            continue;
        if (lexemes_match(lexemes, i - 1, "&") && !lexemes_match(lexemes, i - 2, "& &"))
            return 0;
        if (!line &&
            (lexemes_match(lexemes, i + 1, "+ =") || lexemes_match(lexemes, i + 1, "- =") ||
             (lexemes_match(lexemes, i + 1, "=") && lexeme_is(lexemes_at(lexemes, i + 2), word))))
            line = lexemes_at(lexemes, i)->line;
    }
    return line;
}

/* Adds the variable that is declared here to `sums`, if it is one. */
static gboolean note_sum(const GArray *lexemes, gssize index, GArray *sums)
{
    static const char *const followers[] = {"=", ",", ";", NULL};
    const Lexeme *name = lexemes_at(lexemes, index);
    if (name->kind != LEXEME_WORD || !lexeme_is_any(lexemes_at(lexemes, index + 1), followers))
        return FALSE;
    VariantSum sum = {.declared_at = name->line, .added_at = find_addition(lexemes, index)};
    g_snprintf(sum.name, sizeof sum.name, "%.*s", (int)name->text.length, name->text.start);
    if (!sum.added_at || !g_str_is_ascii(sum.name))
        return FALSE;
    g_array_append_val(sums, sum);
    return TRUE;
}

/* Whatever else it declares stays a float, since the GPU's result may be copied into that. */
static void widen_declaration(SourceEditor *editor, gssize type, GArray *sums)
{
    const GArray *lexemes = editor->lexemes;
    gboolean was_sum = FALSE;
    for (gssize i = type, depth = 0; i < lexemes->len && !lexemes_match(lexemes, i, ";"); i++) {
        const Lexeme *lexeme = lexemes_at(lexemes, i);
        depth += nesting_of(lexeme, "(", ")") + nesting_of(lexeme, "{", "}");
        if (i > type && !(depth == 0 && lexeme_is(lexeme, ",")))
            continue;
        gboolean is_sum = note_sum(lexemes, i + 1, sums);
        if (is_sum != was_sum)
            source_editor_replace(editor, lexeme->text,
                                  i == type ? "double"
                                  : is_sum  ? "; double "
                                            : "; float ");
        was_sum = is_sum;
    }
}

static void widen_sums(char **text, GArray *sums)
{
    static const char *const of_device[] = {"__global__", "__device__", NULL};
    static const char *const separators[] = {";", "{", "}", NULL};
    g_auto(SourceEditor) editor = source_editor_begin(text, NULL, NULL);
    gssize depth = 0, device_depth = -1; /* at which the device's function began */
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        depth += nesting_of(lexeme, "{", "}");
        if (device_depth < 0 && lexeme_is_any(lexeme, of_device))
            device_depth = depth;
        else if (depth == device_depth && lexeme_is_any(lexeme, separators))
            device_depth = -1;
        else if (device_depth < 0 && depth > 0 && lexeme_is(lexeme, "float") &&
                 lexeme_is_any(lexemes_at(editor.lexemes, i - 1), separators))
            widen_declaration(&editor, i, sums);
    }
}

char *variant_with_double_sums(const char *text, GArray *sums)
{
    char *changed = g_strdup(text);
    widen_sums(&changed, sums);
    return finish(text, changed);
}

gboolean variant_needs_own_floats(const char *text)
{
    static const char *const words[] = {"fread",
                                        "__float_as_int",
                                        "__float_as_uint",
                                        "__int_as_float",
                                        "__uint_as_float",
                                        "__double_as_longlong",
                                        "__longlong_as_double",
                                        "cudaCreateChannelDesc",
                                        "union",
                                        NULL};
    g_autoptr(GArray) lexemes = lexemes_split(text);
    for (gssize i = 0; i < lexemes->len; i++)
        if (lexeme_is_any(lexemes_at(lexemes, i), words) || lexemes_match(lexemes, i, ": : binary"))
            return TRUE;
    return FALSE;
}

gboolean variant_may_have_fractions(const char *text)
{
    static const char sign[] = "^(float|double|(" FUNCTIONS ")[fl]?$|\\d*\\.|\\d+[eE])";
    g_autoptr(GArray) lexemes = lexemes_split(text);
    for (gssize i = 0; i < lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(lexemes, i);
        gboolean is_number = lexeme->kind == LEXEME_NUMBER;
        if (is_number && lexemes_match(lexemes, i - 1, "."))
            return TRUE;
        if ((is_number || lexeme->kind == LEXEME_WORD) && !lexemes_match(lexemes, i + 1, ". h") &&
            span_match(lexeme->text, sign, NULL, 0))
            return TRUE;
    }
    return FALSE;
}

char *variant_without_fast_options(const char *options)
{
    g_autoptr(GRegex) fast =
        g_regex_new("(?<!\\S)--?(use_fast_math|ftz[= ]true|prec-(div|sqrt)[= ]false)(?!\\S)",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_match(fast, options, 0, NULL)
               ? g_regex_replace_literal(fast, options, -1, 0, "", 0, NULL)
               : NULL;
}
