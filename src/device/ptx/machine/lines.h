/* Private copies of short stretches of global memory. They hold a block's writes until it is that
 * block's turn to make them, and what a trial must put back. */
#pragma once

#include "device/ptx/memory.h"

#define PTX_LINE_BYTES 64 /* so that a word has a bit for each byte */

typedef struct {
    guint8 bytes[PTX_LINE_BYTES];
    guint64 present; /* the bytes that lie within its region */
    guint64 written;
    guint64 address; /* of the first that is present */
    guintptr home;   /* where bytes[0] would be kept */
} __attribute__((aligned(16))) PtxLine;

typedef struct {
    GPtrArray *chunks; /* of lines, which never move */
    guint count;
    PtxLine **table; /* open addressing */
    guint table_size;
} PtxLines;

void ptx_lines_init(PtxLines *lines);
void ptx_lines_clear(PtxLines *lines);
void ptx_lines_empty(PtxLines *lines);

/* The line that holds an address of `region`. The second copies it from memory if it is new. */
PtxLine *ptx_lines_find(const PtxLines *lines, const PtxRegion *region, guint64 address);
PtxLine *ptx_lines_take(PtxLines *lines, const PtxRegion *region, guint64 address);

/* Copies what was written into memory. `undo`, unless NULL, first keeps what was there. */
void ptx_lines_commit(const PtxLines *lines, PtxLines *undo);

/* Copies all of each line into memory. */
void ptx_lines_restore(const PtxLines *lines);
