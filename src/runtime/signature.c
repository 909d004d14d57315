/* Has the C++ library demangle a name, and takes the text apart. */
#include "runtime/signature.h"

#include <stdlib.h>

char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

/* With -rdc, a static name gets "__nv_static_", a length, "_", that many characters and "_". */
static const char *skip_static_prefix(const char *name)
{
    if (!g_str_has_prefix(name, "__nv_static_"))
        return name;
    char *rest;
    guint64 length = g_ascii_strtoull(name + strlen("__nv_static_"), &rest, 10);
    return length + 2 < strlen(rest) ? rest + length + 2 : name;
}

static char *demangle(const char *mangled)
{
    const char *name = skip_static_prefix(mangled);
    char *plain = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    GString *text = g_string_new(plain ? plain : name);
    free(plain);
    g_string_replace(text, "(anonymous namespace)::", "", 0);
    for (const char *start, *end;
         (start = strstr(text->str, "_INTERNAL_")) && (end = strstr(start, "::"));)
        g_string_erase(text, start - text->str, end + 2 - start);
    return g_string_free(text, FALSE);
}

static int nesting_change(char c)
{
    return (c == '(' || c == '<' || c == '{') - (c == ')' || c == '>' || c == '}');
}

/* The bracket that opens a function's parameters, or NULL. */
static char *find_parameters(char *text)
{
    if (!g_str_has_suffix(text, ")"))
        return NULL;
    int depth = 0;
    for (gsize i = strlen(text); i-- > 0;)
        if ((depth += (text[i] == ')') - (text[i] == '(')) == 0)
            return text + i;
    return NULL;
}

char *signature_name(const char *mangled)
{
    g_autofree char *text = demangle(mangled);
    char *parameters = find_parameters(text);
    if (parameters)
        *parameters = '\0';
    return g_strdup(g_str_has_prefix(text, "void ") ? text + strlen("void ") : text);
}

char *signature_local_name(const char *mangled)
{
    g_autofree char *text = demangle(mangled);
    const char *colon = strrchr(text, ':');
    return g_strdup(colon ? colon + 1 : text);
}

static JournalElement element_pointed_at(const char *type)
{
    static const struct {
        const char *names; /* a vector type is one of these and a digit */
        JournalElement element;
    } known[] = {
        {"|float|", {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = 4}},
        {"|double|", {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = 8}},
        {"|__half|", {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = 2}},
        {"|__nv_bfloat16|", {.kind = JOURNAL_ELEMENT_BFLOAT, .bytes = 2}},
        {"|char|signedchar|", {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = 1}},
        {"|short|", {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = 2}},
        {"|int|", {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = 4}},
        {"|long|longlong|", {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = 8}},
        {"|bool|uchar|unsignedchar|", {.kind = JOURNAL_ELEMENT_UNSIGNED, .bytes = 1}},
        {"|ushort|unsignedshort|", {.kind = JOURNAL_ELEMENT_UNSIGNED, .bytes = 2}},
        {"|uint|unsignedint|", {.kind = JOURNAL_ELEMENT_UNSIGNED, .bytes = 4}},
        {"|ulong|ulonglong|unsignedlong|unsignedlonglong|",
         {.kind = JOURNAL_ELEMENT_UNSIGNED, .bytes = 8}},
    };
    const JournalElement unknown = {.kind = JOURNAL_ELEMENT_UNKNOWN, .bytes = 1};
    const char *star = strchr(type, '*');
    if (!star || star != strrchr(type, '*'))
        return unknown;

    /* "float const (*) [8]" points at floats too. */
    g_autoptr(GString) name = g_string_new_len(type, star - type);
    const char *const noise[] = {" const", " volatile", " ", "("};
    for (gsize i = 0; i < G_N_ELEMENTS(noise); i++)
        g_string_replace(name, noise[i], "", 0);
    if (name->len > 0 && strchr("1234", name->str[name->len - 1]))
        g_string_truncate(name, name->len - 1);
    g_string_prepend_c(g_string_append_c(name, '|'), '|');
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++)
        if (strstr(known[i].names, name->str))
            return known[i].element;
    return unknown;
}

GArray *signature_elements(const char *mangled)
{
    GArray *elements = g_array_new(FALSE, FALSE, sizeof(JournalElement));
    g_autofree char *text = demangle(mangled);
    char *before = find_parameters(text);
    int depth = 0;
    for (char *at = before ? before + 1 : NULL; at && *at; at++) {
        depth += nesting_change(*at);
        if (depth < 0 || (depth == 0 && *at == ',')) {
            *at = '\0';
            JournalElement element = element_pointed_at(before + 1);
            g_array_append_val(elements, element);
            before = at;
        }
    }
    return elements;
}
