#include "support/guarded.h"

#define MARGIN ((gsize)4096)

gpointer guarded_new(Queue *queue, gconstpointer content, gsize bytes)
{
    g_autoptr(GError) error = NULL;
    char *whole = queue_alloc(queue, bytes + 2 * MARGIN, &error);
    if (whole && queue_fill(queue, whole, POISON, bytes + 2 * MARGIN, &error) && content)
        queue_upload(queue, whole + MARGIN, content, bytes, &error);
    g_assert_no_error(error);
    return whole + MARGIN;
}

gpointer guarded_read(Queue *queue, gconstpointer memory, gsize bytes)
{
    g_autoptr(GError) error = NULL;
    guint8 *whole = g_malloc(bytes + 2 * MARGIN);
    queue_download(queue, whole, (const char *)memory - MARGIN, bytes + 2 * MARGIN, &error);
    g_assert_no_error(error);
    for (gsize i = 0; i < MARGIN; i++) {
        g_assert_cmpuint(whole[i], ==, POISON);
        g_assert_cmpuint(whole[MARGIN + bytes + i], ==, POISON);
    }
    return memmove(whole, whole + MARGIN, bytes);
}
