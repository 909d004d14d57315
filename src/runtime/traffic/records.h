/* Writes what the observers of traffic saw into the journal, for as long as its share lasts. */
#pragma once

#include "device/ptx/traffic/witness.h"
#include "device/ptx/traffic/writers.h"
#include "runtime/launch.h"

gboolean traffic_has_room_for_counts(void);
/* Only the window draws diagrams, and only its journal has room for them. */
gboolean traffic_wants_diagrams(void);

/* `blocks` is NULL if all were counted, and `writers` may be NULL. */
void traffic_record_launch(const Running *running, const GArray *blocks, const PtxMeter *meter,
                           const PtxWriters *writers);
void traffic_record_witness(const Running *running, const PtxRequestSample *found);
