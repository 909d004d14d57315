/* Runs the Life tab's session on its worker, plays it, and fetches pictures. Main thread only. */
#pragma once

#include "lab-page.h"
#include "life/life-job.h"

/* Signals: "changed" when the status or the playing changes, and "frame" with new pictures. */
#define LIFE_TYPE_DRIVER (life_driver_get_type())
G_DECLARE_FINAL_TYPE(LifeDriver, life_driver, LIFE, DRIVER, GObject)

typedef struct {
    LifePicture sides[LIFE_SIDES], marks[LIFE_SIDES];
} LifeFrame;

/* `page` outlives the driver's jobs: call life_driver_close() before its worker goes. */
LifeDriver *life_driver_new(LabPage *page);
void life_driver_close(LifeDriver *self);

/* Takes the job's `text` and `board`. A new frame follows every job. */
void life_driver_submit(LifeDriver *self, LifeJob job);

/* Fetches pictures of this view from now on. A pane of no size gets none. */
void life_driver_show(LifeDriver *self, LifeView view, const LifePaneSize sizes[LIFE_SIDES]);

void life_driver_set_playing(LifeDriver *self, gboolean playing);
gboolean life_driver_is_playing(LifeDriver *self);
void life_driver_set_speed(LifeDriver *self, double generations_per_second);

/* NULL until there is a board. */
const LifeStatus *life_driver_get_status(LifeDriver *self);
const LifeFrame *life_driver_get_frame(LifeDriver *self);

/* A copy of the board, at most a moment old. NULL if it is too large to be kept. */
LifeBoard *life_driver_get_keepsake(LifeDriver *self);
void life_driver_set_keepsake(LifeDriver *self, LifeBoard *board);

/* See life_session_origin(). */
LifeBoard *life_driver_get_origin(LifeDriver *self);
