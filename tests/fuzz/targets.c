#include "targets.h"

#include "base/errors.h"

#include <unistd.h>

char *fuzz_text(GBytes *input)
{
    gsize size;
    const char *data = g_bytes_get_data(input, &size);
    /* No longer than the text, so that a read past its end is seen. */
    return size ? g_strndup(data, strnlen(data, size)) : g_strdup("");
}

char *fuzz_split(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (found)
        *found++ = '\0';
    return found;
}

void fuzz_check_message(const char *message)
{
    g_assert_nonnull(message);
    g_assert_cmpstr(message, !=, "");
    g_assert_true(g_utf8_validate(message, -1, NULL));
}

void fuzz_check_notes(const GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++)
        fuzz_check_message(notes->pdata[i]);
}

char *fuzz_refusal(const GError *error)
{
    g_assert_nonnull(error);
    g_assert_true(error->domain == LOCKSTEP_ERROR);
    fuzz_check_message(error->message);
    return g_strdup(error->message);
}

char *fuzz_scratch_path(const char *extension)
{
    return g_strdup_printf("%s/lockstep-fuzz-%d.%s", g_get_tmp_dir(), getpid(), extension);
}
