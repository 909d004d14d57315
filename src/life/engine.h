/* A session as a person drives it: it carries out the Life tab's requests, decides where a board
 * runs, and stops playing at a difference. Use it from one thread, never the main one. */
#pragma once

#include "life/request.h"
#include "life/session.h"

typedef struct LifeEngine LifeEngine;

/* In lockstep with the default kernels, but with no board and no GPU yet. It makes no CUDA call,
 * so any thread may make one and hand it on. */
LifeEngine *life_engine_new(void);
void life_engine_free(LifeEngine *engine);

/* For reading: its status and pictures. */
LifeSession *life_engine_get_session(LifeEngine *engine);

/* Gives it this device, unless it has one. */
gboolean life_engine_ensure_gpu(LifeEngine *engine, const char *device_id, GError **error);

/* Until there is a board, a request that does not make one does nothing. */
LifeAnswer life_engine_answer(LifeEngine *engine, const LifeRequest *request, Progress *progress);

/* After a difference or an error, playing does nothing until a run is begun again. */
void life_engine_halt(LifeEngine *engine);
gboolean life_engine_is_halted(const LifeEngine *engine);

/* Runs that many generations, or fewer if `seconds` pass first. */
gboolean life_engine_play(LifeEngine *engine, guint64 generations, double seconds,
                          Progress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LifeEngine, life_engine_free)
