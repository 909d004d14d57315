/* A section is lines such as ".b8 1,17,1" and ".b32 .debug_loc+266". */
#include "device/ptx/debug/section.h"

#include <string.h>

static guint take_width(PtxLexer *lexer)
{
    static const char *const directives[] = {"b8", "b16", "b32", "b64"};
    for (guint i = 0; i < G_N_ELEMENTS(directives); i++)
        if (ptx_lexer_take(lexer, PTX_DIRECTIVE, directives[i]))
            return 1U << i;
    return 0;
}

static void assemble_value(DwarfSection *section, PtxLexer *lexer, guint width,
                           GStringChunk *strings)
{
    gint64 value = 0;
    if (lexer->kind == PTX_NUMBER) {
        value = (gint64)g_ascii_strtoull(lexer->start, NULL, 0);
        ptx_lexer_advance(lexer);
    } else if (lexer->kind == PTX_NAME || lexer->kind == PTX_DIRECTIVE) {
        g_hash_table_insert(section->symbols, GUINT_TO_POINTER(section->bytes->len),
                            (char *)ptx_lexer_take_text(lexer, strings));
        ptx_lexer_read_offset(lexer, &value, NULL);
    }
    value = GINT64_TO_LE(value);
    g_byte_array_append(section->bytes, (const guint8 *)&value, width);
}

DwarfSection dwarf_section_assemble(PtxLexer lexer, GStringChunk *strings)
{
    DwarfSection section = {.bytes = g_byte_array_new(), .symbols = g_hash_table_new(NULL, NULL)};
    while (lexer.kind != PTX_END && !ptx_lexer_is_mark(&lexer, '}')) {
        guint width = take_width(&lexer);
        if (width == 0) {
            ptx_lexer_advance(&lexer);
            continue;
        }
        do
            assemble_value(&section, &lexer, width, strings);
        while (ptx_lexer_take_mark(&lexer, ','));
    }
    g_byte_array_append(section.bytes, (const guint8 *)"", 1); /* ends the last string */
    return section;
}

void dwarf_section_clear(DwarfSection *section)
{
    g_byte_array_unref(section->bytes);
    g_hash_table_unref(section->symbols);
}

gboolean dwarf_cursor_has_ended(const DwarfCursor *cursor)
{
    return cursor->at >= cursor->section->bytes->len - 1;
}

guint64 dwarf_read_fixed(DwarfCursor *cursor, guint bytes)
{
    guint64 value = 0;
    for (guint i = 0; i < bytes && !dwarf_cursor_has_ended(cursor); i++)
        value |= (guint64)cursor->section->bytes->data[cursor->at++] << 8 * i;
    return value;
}

guint64 dwarf_read_leb128(DwarfCursor *cursor)
{
    guint64 value = 0;
    for (guint shift = 0;; shift += 7) {
        guint64 byte = dwarf_read_fixed(cursor, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
        if (byte < 0x80)
            return value;
    }
}

const char *dwarf_read_string(DwarfCursor *cursor)
{
    if (dwarf_cursor_has_ended(cursor))
        return "";
    const char *text = (const char *)cursor->section->bytes->data + cursor->at;
    cursor->at += strlen(text) + 1;
    return text;
}

const char *dwarf_peek_symbol(const DwarfCursor *cursor)
{
    return g_hash_table_lookup(cursor->section->symbols, GUINT_TO_POINTER(cursor->at));
}
