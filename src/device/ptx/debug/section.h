/* A DWARF section of the -G PTX, assembled into bytes, and a cursor that reads them. */
#pragma once

#include "device/ptx/read/lexer.h"

typedef struct {
    GByteArray *bytes;
    GHashTable *symbols; /* by offset: the name that stands there, whose bytes hold its addend */
} DwarfSection;

/* `lexer` is at the opening brace, or at PTX_END for a section that is not there. */
DwarfSection dwarf_section_assemble(PtxLexer lexer, GStringChunk *strings);
void dwarf_section_clear(DwarfSection *section);

/* Past the end it reads zeros. */
typedef struct {
    const DwarfSection *section;
    guint64 at;
} DwarfCursor;

gboolean dwarf_cursor_has_ended(const DwarfCursor *cursor);
guint64 dwarf_read_fixed(DwarfCursor *cursor, guint bytes);
guint64 dwarf_read_leb128(DwarfCursor *cursor);

/* It points into the section. */
const char *dwarf_read_string(DwarfCursor *cursor);

/* The symbol at the cursor, or NULL. */
const char *dwarf_peek_symbol(const DwarfCursor *cursor);
