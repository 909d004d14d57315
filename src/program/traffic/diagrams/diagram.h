/* Draws a subject. Most have several pictures, which two dials choose among. */
#pragma once

#include "program/traffic/diagrams/figure.h"
#include "program/traffic/subject.h"

/* Of requests: which warp, and which of that warp's. Of writers: which launch, and then 0 for the
 * whole buffer or the number of a stretch of it. */
enum { DIAL_MAIN, DIAL_DETAIL, DIAL_COUNT };

typedef struct {
    const Traffic *traffic;
    const Subject *subject;
    guint dials[DIAL_COUNT];
} Diagram;

/* At its most telling picture: the costliest request, or the first launch to leave a gap. */
Diagram diagram_of(const Traffic *traffic, const Subject *subject);

/* How many positions a dial has, with the other as it is. At least 1. */
guint diagram_count_positions(const Diagram *diagram, guint dial);
/* FALSE if there is no such position. The detail stays, as far as it can. */
gboolean diagram_set_dial(Diagram *diagram, guint dial, gint64 position);
/* "Warp 3". NULL if the subject has no dials. */
char *diagram_word_dial(const Diagram *diagram, guint dial);

Figure *diagram_draw(const Diagram *diagram, Room room);
