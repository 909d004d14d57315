/* Private: each kind of diagram, and what several share. */
#pragma once

#include "program/traffic/diagrams/diagram.h"
#include "program/traffic/wording.h"

void draw_table(Figure *figure, const Traffic *traffic);
void draw_strip(Figure *figure, const Subject *subject);
void draw_sectors(Figure *figure, const Subject *subject, const KeptRequest *kept);
void draw_banks(Figure *figure, const Subject *subject, const KeptRequest *kept);
void draw_branch(Figure *figure, const Subject *subject, const KeptRequest *kept);

#define WRITERS_IN_A_STRETCH 64
/* `stretch` is from 1, or 0 for the whole. */
void draw_writers(Figure *figure, const Subject *subject, const WriterMap *map, guint stretch);

/* warp-row.c: a warp's 32 threads, along the top of a band. */

typedef struct {
    Box boxes[PTX_WARP_SIZE];
    double bottom;
} WarpRow;

/* Those that are `marked` are hatched in that ink. */
WarpRow draw_warp_row(Figure *figure, Box band, const PtxWarpRequest *request, PtxLanes marked,
                      Ink ink);

/* Joins a lane to what it touches, and makes it a spot. Takes `words`. */
void link_lane(Figure *figure, const WarpRow *row, guint lane, Box target, Ink ink, char *words);

char *word_lane(const PtxWarpRequest *request, guint lane);
/* "Thread 5 reads part[64]". */
char *word_lanes_access(const Subject *subject, const PtxWarpRequest *request, guint lane);
/* "A warp reads part: " and the `outcome`. */
char *word_request(const Subject *subject, const PtxWarpRequest *request, const char *outcome);
/* The small print: the counts of the whole line, and what they cover. */
char *word_lines_totals(const Subject *subject, const KeptRequest *kept);
/* An array's own type is not known, so unless `bytes` is 0 this says what its indices count. */
char *word_origin(const TrafficKernel *kernel, guint64 launch, guint bytes);

static inline gint64 divide_down(gint64 number, gint64 divisor)
{
    return number / divisor - (number % divisor < 0);
}
