/* Pages of cells, made when they are first touched. */
#include "device/ptx/checks/history.h"

#include <string.h>

#define WORD_SHIFT 2
#define MOST_BYTES ((gsize)256 << 20) /* enough for 32 MiB of words */

static void page_free(gpointer page)
{
    g_free(((PtxPage *)page)->cells);
    g_free(page);
}

PtxHistory *ptx_history_new(void)
{
    PtxHistory *history = g_new0(PtxHistory, 1);
    history->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, page_free);
    return history;
}

void ptx_history_free(PtxHistory *history)
{
    g_hash_table_unref(history->pages);
    g_queue_clear(&history->by_age);
    g_free(history);
}

static gsize cell_bytes(guint shift)
{
    return (PTX_PAGE_BYTES >> shift) * sizeof(PtxCell);
}

static void forget_oldest(PtxHistory *history)
{
    PtxPage *page = g_queue_pop_head(&history->by_age);
    history->recent[page->number % G_N_ELEMENTS(history->recent)] = NULL;
    history->bytes -= cell_bytes(page->shift);
    history->has_forgotten = TRUE;
    g_hash_table_remove(history->pages, &page->number);
}

static void split_cells(PtxHistory *history, PtxPage *page, guint shift)
{
    PtxCell *finer = g_malloc(cell_bytes(shift));
    for (guint i = 0; i < (guint)PTX_PAGE_BYTES >> shift; i++)
        finer[i] = page->cells[i >> (page->shift - shift)];
    history->bytes += cell_bytes(shift) - cell_bytes(page->shift);
    g_free(page->cells);
    page->cells = finer;
    page->shift = shift;
}

PtxPage *ptx_history_find_page(PtxHistory *history, guint64 number, guint bytes)
{
    while (history->bytes > MOST_BYTES)
        forget_oldest(history);
    guint shift = MIN((guint)__builtin_ctz(bytes), WORD_SHIFT);
    PtxPage *page = g_hash_table_lookup(history->pages, &number);
    if (!page) {
        page = g_new(PtxPage, 1);
        *page = (PtxPage){.number = number, .shift = shift, .cells = g_malloc0(cell_bytes(shift))};
        g_hash_table_insert(history->pages, &page->number, page);
        g_queue_push_tail(&history->by_age, page);
        history->bytes += cell_bytes(shift);
    } else if (shift < page->shift) {
        split_cells(history, page, shift);
    }
    return history->recent[number % G_N_ELEMENTS(history->recent)] = page;
}
