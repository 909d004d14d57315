/* Private to src/base/table: the cells of delimited text, and the numbers in them. */
#pragma once

#include "base/text.h"

/* As a separator, a blank stands for any run of blanks and tabs. */
#define BLANKS ' '

typedef struct {
    Span rest;
    char separator;
    gboolean ended;
} Cells;

Cells cells_of(Span line, char separator);

/* The next cell, without the quotes and blanks round it. */
gboolean cells_next(Cells *cells, Span *cell);

/* What a cell's points and commas say about the file's decimal mark. */
typedef enum {
    MARK_NONE,
    MARK_POINT,         /* 2.5 or 1,234.5 */
    MARK_COMMA,         /* 2,5 or 1.234,5 */
    MARK_PERHAPS_POINT, /* 1.234, which may group thousands */
    MARK_PERHAPS_COMMA, /* 1,234 likewise */
    MARK_COUNT,
} Mark;

Mark cell_mark(Span cell);

/* Reads a number whose decimal mark is `decimal`, and whose thousands may be grouped. */
gboolean cell_parse(Span cell, char decimal, double *value);

/* Whether it is a number under either decimal mark. */
gboolean cell_is_number(Span cell);
