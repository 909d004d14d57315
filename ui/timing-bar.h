/* A chart of times. */
#pragma once

#include "palette.h"

/* Where time went: rows of bars on one scale, each split into parts that are named beside it. */
#define TIMING_TYPE_BAR (timing_bar_get_type())
G_DECLARE_FINAL_TYPE(TimingBar, timing_bar, TIMING, BAR, GtkDrawingArea)

#define TIMING_MAX_ROWS 2
#define TIMING_MAX_PARTS 3

typedef struct {
    const char *title; /* "CPU"; for the emulator, say so here */
    Color color;
    struct {
        const char *name; /* "copy in"; NULL ends the row */
        double seconds;
    } parts[TIMING_MAX_PARTS];
} TimingRow;

/* Keeps no pointer into `rows`. */
void timing_bar_show(TimingBar *self, const TimingRow *rows, guint count);
