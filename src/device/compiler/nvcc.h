/* NVIDIA's compiler: the CUDA Toolkit's if there is one, and otherwise a copy that is fetched once
 * into the user's cache. Nothing here is for the main thread, except nvcc_describe_fetch(). */
#pragma once

#include "base/progress.h"

typedef struct {
    char *path;
    char *folder; /* holds all of it: bin, include, nvvm */
    guint major, minor;
    gboolean is_fetched;
} Nvcc;

/* The one that $LOCKSTEP_NVCC names, or else the first from CUDA 12 on: on the PATH, in the usual
 * places, or fetched earlier. $LOCKSTEP_NVCC=fetched passes over the toolkit. With none, fails with
 * LOCKSTEP_ERROR_UNAVAILABLE. */
Nvcc *nvcc_find(GError **error);
void nvcc_free(Nvcc *nvcc);

/* Whether a program can be compiled only after nvcc_fetch(). */
gboolean nvcc_must_be_fetched(void);

/* What would be fetched, how large it is, where it would go, and under whose licence. */
char *nvcc_describe_fetch(void);
#define NVCC_LICENCE_ADDRESS "https://docs.nvidia.com/cuda/eula/"

/* Leaves either the whole compiler or nothing. Its error says what to install instead. */
gboolean nvcc_fetch(Progress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nvcc, nvcc_free)
