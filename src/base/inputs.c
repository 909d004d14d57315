/* Lists of named texts. */
#include "base/inputs.h"

static void named_text_free(gpointer data)
{
    NamedText *each = data;
    g_free(each->name);
    g_free(each->text);
    g_free(each);
}

GPtrArray *named_texts_new(void)
{
    return g_ptr_array_new_with_free_func(named_text_free);
}

void named_texts_add(GPtrArray *texts, const char *name, const char *text)
{
    NamedText added = {.name = g_strdup(name), .text = g_strdup(text)};
    g_ptr_array_add(texts, g_memdup2(&added, sizeof added));
}

const char *named_texts_find(const GPtrArray *texts, const char *name)
{
    for (guint i = 0; texts && i < texts->len; i++) {
        const NamedText *each = texts->pdata[i];
        if (g_str_equal(each->name, name))
            return each->text;
    }
    return NULL;
}

gboolean named_texts_equal(const GPtrArray *first, const GPtrArray *second)
{
    if (!first || !second || first->len != second->len)
        return first == second;
    for (guint i = 0; i < first->len; i++) {
        const NamedText *one = first->pdata[i], *other = second->pdata[i];
        if (!g_str_equal(one->name, other->name) || !g_str_equal(one->text, other->text))
            return FALSE;
    }
    return TRUE;
}
