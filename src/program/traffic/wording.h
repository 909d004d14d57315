/* Words for counts, threads and elements, which the report and the diagrams share. */
#pragma once

#include "program/traffic/subject.h"

/* "128 global requests take 4,096 sectors, where 512 would do." A sentence for each kind of count
 * that it has; empty for none. */
char *traffic_word_counts(const PtxCounts *counts);

/* "Counted in all 4 blocks of launch 1." */
char *traffic_word_coverage(const TrafficKernel *kernel);

/* That some launches were not counted; NULL if all were. */
char *traffic_word_launches_left_out(const Traffic *traffic);

/* "7", or with as many parts as `size` has: "(7, 0)". */
char *traffic_word_index(Dim3 index, Dim3 size);
/* The same, where only the index is known. */
char *traffic_word_block(Dim3 block);

/* "part[64]", or for an array with no name, "value 64". */
char *traffic_word_element(const Subject *subject, gint64 index);

/* "Thread 5 reads part[64]", for a `thread` of "5". */
char *traffic_word_access(const char *thread, PtxUse use, const char *element);

/* The index of the thread or block with this number. */
static inline Dim3 traffic_index_of(guint64 number, Dim3 size)
{
    return (Dim3){.x = (guint)(number % size.x),
                  .y = (guint)(number / size.x % size.y),
                  .z = (guint)(number / size.x / size.y)};
}
