/* A bit for each byte, in pages that are made when first needed. */
#include "device/ptx/byte-set.h"

#define WORD_BITS 64
#define PAGE_WORDS 1024
#define PAGE_BITS ((guint64)PAGE_WORDS * WORD_BITS)

struct ByteSet {
    guint64 size, page_count;
    guint64 *pages[];
};

ByteSet *byte_set_new(guint64 size)
{
    guint64 page_count = (size + PAGE_BITS - 1) / PAGE_BITS;
    ByteSet *set = g_malloc0(sizeof *set + page_count * sizeof *set->pages);
    set->size = size;
    set->page_count = page_count;
    return set;
}

void byte_set_free(ByteSet *set)
{
    for (guint64 i = 0; set && i < set->page_count; i++)
        g_free(set->pages[i]);
    g_free(set);
}

static guint64 *page_at(const ByteSet *set, guint64 offset)
{
    return set && offset < set->size ? set->pages[offset / PAGE_BITS] : NULL;
}

static guint64 *make_page(ByteSet *set, guint64 index)
{
    if (!set->pages[index])
        set->pages[index] = g_new0(guint64, PAGE_WORDS);
    return set->pages[index];
}

static gsize word_in_page(guint64 offset)
{
    return offset % PAGE_BITS / WORD_BITS;
}

static guint64 next_word(guint64 offset)
{
    return (offset | (WORD_BITS - 1)) + 1;
}

static guint64 next_page(guint64 offset)
{
    return (offset | (PAGE_BITS - 1)) + 1;
}

/* The bits of the word that holds `offset`, from there to `end`. */
static guint64 mask_from(guint64 offset, guint64 end)
{
    guint64 mask = G_MAXUINT64 << offset % WORD_BITS;
    return end < next_word(offset) ? mask & ~(G_MAXUINT64 << end % WORD_BITS) : mask;
}

static guint64 end_within(const ByteSet *set, guint64 start, guint64 count)
{
    return set && start < set->size ? start + MIN(count, set->size - start) : 0;
}

void byte_set_add(ByteSet *set, guint64 start, guint64 count)
{
    guint64 end = end_within(set, start, count);
    for (guint64 at = start; at < end; at = next_word(at))
        make_page(set, at / PAGE_BITS)[word_in_page(at)] |= mask_from(at, end);
}

void byte_set_remove(ByteSet *set, guint64 start, guint64 count)
{
    guint64 end = end_within(set, start, count);
    for (guint64 at = start; at < end; at = page_at(set, at) ? next_word(at) : next_page(at))
        if (page_at(set, at))
            page_at(set, at)[word_in_page(at)] &= ~mask_from(at, end);
}

void byte_set_add_all(ByteSet *set, const ByteSet *other)
{
    for (guint64 i = 0; other && i < other->page_count; i++) {
        guint64 *page = other->pages[i] ? make_page(set, i) : NULL;
        for (gsize word = 0; page && word < PAGE_WORDS; word++)
            page[word] |= other->pages[i][word];
    }
}

static guint64 word_at(const ByteSet *set, guint64 offset)
{
    const guint64 *page = page_at(set, offset);
    return page ? page[word_in_page(offset)] : 0;
}

static guint64 first_offset(guint64 word_offset, guint64 bits)
{
    return word_offset / WORD_BITS * WORD_BITS + (guint64)__builtin_ctzll(bits);
}

guint64 byte_set_count(const ByteSet *set, guint64 start, guint64 count)
{
    guint64 end = end_within(set, start, count), total = 0;
    for (guint64 at = start; at < end; at = page_at(set, at) ? next_word(at) : next_page(at))
        total += (guint64)__builtin_popcountll(word_at(set, at) & mask_from(at, end));
    return total;
}

guint64 byte_set_find(const ByteSet *set, guint64 start, guint64 count)
{
    guint64 end = end_within(set, start, count);
    for (guint64 at = start; at < end; at = page_at(set, at) ? next_word(at) : next_page(at)) {
        guint64 held = word_at(set, at) & mask_from(at, end);
        if (held)
            return first_offset(at, held);
    }
    return BYTE_SET_NONE;
}

guint64 byte_set_find_missing(const ByteSet *set, guint64 start, guint64 count)
{
    guint64 end = set ? end_within(set, start, count) : start + MIN(count, 1);
    for (guint64 at = start; at < end; at = next_word(at)) {
        guint64 missing = ~word_at(set, at) & mask_from(at, end);
        if (missing)
            return first_offset(at, missing);
    }
    return BYTE_SET_NONE;
}

guint64 byte_set_find_common(const ByteSet *first, const ByteSet *second)
{
    guint64 end = first && second ? MIN(first->size, second->size) : 0;
    for (guint64 at = 0; at < end;
         at = page_at(first, at) && page_at(second, at) ? next_word(at) : next_page(at)) {
        guint64 common = word_at(first, at) & word_at(second, at);
        if (common)
            return first_offset(at, common);
    }
    return BYTE_SET_NONE;
}
