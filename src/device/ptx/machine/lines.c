/* A hash table of lines, which is emptied often and so keeps its memory. */
#include "device/ptx/machine/lines.h"

#include <string.h>

#define CHUNK_LINES 128
#define FIRST_TABLE_SIZE 256

void ptx_lines_init(PtxLines *lines)
{
    *lines = (PtxLines){
        .chunks = g_ptr_array_new_with_free_func(g_free),
        .table = g_new0(PtxLine *, FIRST_TABLE_SIZE),
        .table_size = FIRST_TABLE_SIZE,
    };
}

void ptx_lines_clear(PtxLines *lines)
{
    g_ptr_array_unref(lines->chunks);
    g_free(lines->table);
}

void ptx_lines_empty(PtxLines *lines)
{
    if (lines->count > 0)
        memset(lines->table, 0, lines->table_size * sizeof *lines->table);
    lines->count = 0;
}

static PtxLine *line_at(const PtxLines *lines, guint index)
{
    return (PtxLine *)lines->chunks->pdata[index / CHUNK_LINES] + index % CHUNK_LINES;
}

static PtxLine **slot_of(const PtxLines *lines, guint64 address)
{
    guint index = (guint)(address * 0x9e3779b97f4a7c15U >> 36);
    for (;; index++) {
        PtxLine **slot = &lines->table[index & (lines->table_size - 1)];
        if (!*slot || (*slot)->address == address)
            return slot;
    }
}

/* Two small regions may share 64 bytes, and each has its own line there. */
static guint64 key_of(const PtxRegion *region, guint64 address)
{
    return MAX(address - address % PTX_LINE_BYTES, region->address);
}

PtxLine *ptx_lines_find(const PtxLines *lines, const PtxRegion *region, guint64 address)
{
    return *slot_of(lines, key_of(region, address));
}

static void copy_bytes(guintptr to, guintptr from, guint64 which)
{
    if (which == G_MAXUINT64) {
        memcpy((void *)to, (const void *)from, PTX_LINE_BYTES);
        return;
    }
    for (; which; which &= which - 1) {
        int byte = __builtin_ctzll(which);
        *(guint8 *)(to + byte) = *(const guint8 *)(from + byte);
    }
}

static void grow_table(PtxLines *lines)
{
    g_free(lines->table);
    lines->table_size *= 4;
    lines->table = g_new0(PtxLine *, lines->table_size);
    for (guint i = 0; i < lines->count; i++)
        *slot_of(lines, line_at(lines, i)->address) = line_at(lines, i);
}

static PtxLine *add_line(PtxLines *lines, guint64 address, guintptr home, guint64 present)
{
    if (lines->count >= lines->table_size / 2)
        grow_table(lines);
    if (lines->count == lines->chunks->len * CHUNK_LINES)
        g_ptr_array_add(lines->chunks, g_new(PtxLine, CHUNK_LINES));
    PtxLine *line = line_at(lines, lines->count++);
    line->address = address;
    line->home = home;
    line->present = present;
    line->written = 0;
    copy_bytes((guintptr)line->bytes, home, present);
    return *slot_of(lines, address) = line;
}

PtxLine *ptx_lines_take(PtxLines *lines, const PtxRegion *region, guint64 address)
{
    PtxLine *line = ptx_lines_find(lines, region, address);
    if (line)
        return line;
    guint64 first = key_of(region, address), start = first - first % PTX_LINE_BYTES;
    guint64 end = MIN(start + PTX_LINE_BYTES, region->address + region->size);
    guint64 present = G_MAXUINT64 >> (PTX_LINE_BYTES - (end - first)) << (first - start);
    return add_line(lines, first, (guintptr)region->bytes + (start - region->address), present);
}

void ptx_lines_commit(const PtxLines *lines, PtxLines *undo)
{
    for (guint i = 0; i < lines->count; i++) {
        const PtxLine *line = line_at(lines, i);
        if (undo && !*slot_of(undo, line->address))
            add_line(undo, line->address, line->home, line->present);
        copy_bytes(line->home, (guintptr)line->bytes, line->written);
    }
}

void ptx_lines_restore(const PtxLines *lines)
{
    for (guint i = 0; i < lines->count; i++) {
        const PtxLine *line = line_at(lines, i);
        copy_bytes(line->home, (guintptr)line->bytes, line->present);
    }
}
