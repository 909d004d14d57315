/* Finds plain PTX among a fat binary's entries. NVIDIA documents no layout; this is the one that
 * nvcc 12 and 13 write. */
#include "runtime/fat-binary.h"

#define LINKED_VERSION 2
#define MAGIC 0xba55ed50
#define KIND_PTX 1

typedef struct {
    guint32 magic;
    guint16 version, header_bytes;
    guint64 bytes; /* of the entries that follow */
} Header;

typedef struct {
    guint16 kind, version;
    guint32 header_bytes;
    guint64 bytes; /* of what follows, padded with NULs */
    guint32 compressed_bytes, options_offset;
    guint32 ptx_version, architecture;
} Entry;

gboolean fat_binary_is_linked(const FatBinary *binary)
{
    return binary->version == LINKED_VERSION;
}

/* Of several, the one for the newest architecture. */
static const char *find_ptx(const Header *header)
{
    if (header->magic != MAGIC)
        return NULL;
    const Entry *best = NULL;
    const char *at = (const char *)header + header->header_bytes, *end = at + header->bytes;
    while (at < end) {
        const Entry *entry = (const Entry *)at;
        if (entry->kind == KIND_PTX && entry->compressed_bytes == 0 &&
            (!best || entry->architecture > best->architecture))
            best = entry;
        at += entry->header_bytes + entry->bytes;
    }
    return best ? (const char *)best + best->header_bytes : NULL;
}

GPtrArray *fat_binary_find_ptx(const FatBinary *binary)
{
    const void *const alone[] = {binary->data, NULL};
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (const void *const *part = fat_binary_is_linked(binary) ? binary->parts : alone; *part;
         part++) {
        const char *text = find_ptx(*part);
        if (!text)
            return NULL;
        g_ptr_array_add(texts, (gpointer)text);
    }
    return g_steal_pointer(&texts);
}
