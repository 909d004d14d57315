/* A buffer laid out in rows, to be looked at. Memory has no rows, so their length is guessed from
 * what the run shows, and the user has the last word. */
#pragma once

#include "base/number.h"
#include "base/table/table.h"
#include "program/result.h"

typedef enum { BUFFER_AS_NUMBERS, BUFFER_AS_HEAT_MAP, BUFFER_AS_BOARD } BufferLook;

typedef struct {
    const char *name; /* as C has it */
    JournalElement element;
} BufferType;

/* A row with no name ends them. */
extern const BufferType buffer_types[];

/* The kernel's own type for it, or failing that what its bytes look like. */
const BufferType *buffer_guess_type(const ProgramBuffer *buffer);

/* The buffer read as another type. It borrows all from `buffer`. */
ProgramBuffer buffer_read_as(const ProgramBuffer *buffer, const BufferType *type);

/* `launch`, which was given the buffer, may be NULL. */
BufferLook buffer_guess_look(const ProgramBuffer *buffer, const ProgramEvent *launch);
gsize buffer_guess_row_length(const ProgramBuffer *buffer, const ProgramEvent *launch,
                              BufferLook look);

/* A last row that is short is filled with the last element. NULL if the buffer has none. */
Table *buffer_to_table(const ProgramBuffer *buffer, gsize row_length);

/* One element, with every digit of a 64-bit integer. Returns `text`. */
char *buffer_format_element(const ProgramBuffer *buffer, gsize index,
                            char text[NUMBER_BUFFER_SIZE]);
