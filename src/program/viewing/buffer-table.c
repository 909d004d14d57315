/* Guesses a buffer's type, rows and best picture, and copies it into a table. */
#include "program/viewing/buffer-table.h"

#include <math.h>

/* Of numbers with no rows of their own. Row 12, column 3 is then element 123. */
#define DECIMAL_ROW 10
/* So few numbers are read, and more are better seen. */
#define MOST_READ_AS_NUMBERS 256
/* A grid is taken to cover a rectangle no more oblong than this. */
#define MOST_OBLONG 64
/* Programs' floats mostly lie within this many powers of two of 1. Integers read as floats do not.
 */
#define USUAL_OCTAVES 40

#define TYPE(its_name, its_kind, its_bytes)                                                        \
    {                                                                                              \
        .name = its_name, .element = {.kind = JOURNAL_ELEMENT_##its_kind, .bytes = its_bytes }     \
    }

const BufferType buffer_types[] = {
    TYPE("float", FLOAT, 4),
    TYPE("double", FLOAT, 8),
    TYPE("half", FLOAT, 2),
    TYPE("bf16", BFLOAT, 2),
    TYPE("int", SIGNED, 4),
    TYPE("unsigned", UNSIGNED, 4),
    TYPE("int8_t", SIGNED, 1),
    TYPE("uint8_t", UNSIGNED, 1),
    TYPE("int16_t", SIGNED, 2),
    TYPE("uint16_t", UNSIGNED, 2),
    TYPE("int64_t", SIGNED, 8),
    TYPE("uint64_t", UNSIGNED, 8),
    {0},
};

static const BufferType *find_type(JournalElementKind kind, guint bytes)
{
    for (const BufferType *type = buffer_types; type->name; type++)
        if (type->element.kind == kind && type->element.bytes == bytes)
            return type;
    return NULL;
}

ProgramBuffer buffer_read_as(const ProgramBuffer *buffer, const BufferType *type)
{
    ProgramBuffer retyped = *buffer;
    retyped.element = type->element;
    return retyped;
}

static gboolean looks_like_floats(const ProgramBuffer *buffer)
{
    ProgramBuffer floats = buffer_read_as(buffer, find_type(JOURNAL_ELEMENT_FLOAT, sizeof(float)));
    gsize usual = 0, unusual = 0;
    for (gsize i = 0; i < program_buffer_count(&floats); i++) {
        double value = program_buffer_at(&floats, i);
        if (value != 0)
            ++*(isfinite(value) && abs(ilogb(value)) < USUAL_OCTAVES ? &usual : &unusual);
    }
    return usual > unusual;
}

const BufferType *buffer_guess_type(const ProgramBuffer *buffer)
{
    const BufferType *declared = find_type(buffer->element.kind, buffer->element.bytes);
    if (declared)
        return declared;
    if (buffer->whole_bytes % sizeof(float) != 0)
        return find_type(JOURNAL_ELEMENT_UNSIGNED, 1);
    return find_type(looks_like_floats(buffer) ? JOURNAL_ELEMENT_FLOAT : JOURNAL_ELEMENT_SIGNED,
                     sizeof(float));
}

static gboolean is_flat(const ProgramEvent *launch)
{
    return !launch || (launch->grid.y == 1 && launch->block.y == 1);
}

/* 0 if it is no square. */
static gsize side_of_square(guint64 count)
{
    gsize side = (gsize)llround(sqrt((double)count));
    return side * side == count ? side : 0;
}

/* The width of a rectangle that the launch covers with a thread for each element, or 0. */
static gsize find_covered_width(guint64 count, const ProgramEvent *launch)
{
    guint64 across = (guint64)launch->grid.x * launch->block.x;
    guint64 down = (guint64)launch->grid.y * launch->block.y;
    gsize side = side_of_square(count);
    if (side && across == down)
        return side;
    for (guint64 width = across; width > across - launch->block.x; width--) {
        guint64 height = count / width;
        if (count % width == 0 && height <= down && height > down - launch->block.y &&
            width <= height * MOST_OBLONG)
            return width;
    }
    return side;
}

/* 0 unless the run shows that it has rows. */
static gsize find_row_length(const ProgramBuffer *buffer, const ProgramEvent *launch)
{
    if (buffer->pitch >= buffer->element.bytes)
        return buffer->pitch / buffer->element.bytes;
    return is_flat(launch)
               ? 0
               : find_covered_width(buffer->whole_bytes / buffer->element.bytes, launch);
}

static gboolean has_only_bits(const ProgramBuffer *buffer)
{
    gboolean has_one = FALSE;
    for (gsize i = 0; i < program_buffer_count(buffer); i++) {
        double value = program_buffer_at(buffer, i);
        if (value != 0 && value != 1)
            return FALSE;
        has_one |= value == 1;
    }
    return has_one;
}

BufferLook buffer_guess_look(const ProgramBuffer *buffer, const ProgramEvent *launch)
{
    gsize count = program_buffer_count(buffer);
    gboolean has_rows = find_row_length(buffer, launch) > 0;
    gboolean is_whole = buffer->element.kind == JOURNAL_ELEMENT_SIGNED ||
                        buffer->element.kind == JOURNAL_ELEMENT_UNSIGNED;
    if (is_whole && (has_rows || side_of_square(count) > 1) && has_only_bits(buffer))
        return BUFFER_AS_BOARD;
    return has_rows && count > MOST_READ_AS_NUMBERS ? BUFFER_AS_HEAT_MAP : BUFFER_AS_NUMBERS;
}

gsize buffer_guess_row_length(const ProgramBuffer *buffer, const ProgramEvent *launch,
                              BufferLook look)
{
    gsize count = MAX(program_buffer_count(buffer), 1), shown = find_row_length(buffer, launch);
    if (shown)
        return MIN(shown, count);
    if (look == BUFFER_AS_NUMBERS)
        return MIN(DECIMAL_ROW, count);
    gsize side = side_of_square(buffer->whole_bytes / buffer->element.bytes);
    return MIN(side ? side : (gsize)1 << g_bit_storage(count) / 2, count);
}

Table *buffer_to_table(const ProgramBuffer *buffer, gsize row_length)
{
    gsize count = program_buffer_count(buffer);
    if (count == 0)
        return NULL;
    gsize columns = CLAMP(row_length, 1, count);
    gboolean fits_float =
        buffer->element.bytes < sizeof(float) ||
        (buffer->element.bytes == sizeof(float) && buffer->element.kind == JOURNAL_ELEMENT_FLOAT);
    Table *table = table_new((count + columns - 1) / columns, columns,
                             fits_float ? FLOAT_F32 : FLOAT_F64, NULL);
    for (gsize i = 0; table && i < table_count(table); i++)
        table_put(table, i, program_buffer_at(buffer, MIN(i, count - 1)));
    return table;
}

char *buffer_format_element(const ProgramBuffer *buffer, gsize index, char text[NUMBER_BUFFER_SIZE])
{
    JournalElement element = buffer->element;
    double value = program_buffer_at(buffer, index);
    if (element.kind == JOURNAL_ELEMENT_BFLOAT)
        return number_format(text, FLOAT_BF16, value);
    if (element.kind == JOURNAL_ELEMENT_FLOAT)
        return number_format(text,
                             element.bytes == 2   ? FLOAT_F16
                             : element.bytes == 4 ? FLOAT_F32
                                                  : FLOAT_F64,
                             value);
    gint64 whole;
    if (element.bytes == sizeof whole)
        memcpy(&whole, (const char *)g_bytes_get_data(buffer->bytes, NULL) + index * sizeof whole,
               sizeof whole);
    else
        whole = (gint64)value;
    if (element.kind == JOURNAL_ELEMENT_SIGNED)
        g_snprintf(text, NUMBER_BUFFER_SIZE, "%" G_GINT64_FORMAT, whole);
    else
        g_snprintf(text, NUMBER_BUFFER_SIZE, "%" G_GUINT64_FORMAT, (guint64)whole);
    return text;
}
