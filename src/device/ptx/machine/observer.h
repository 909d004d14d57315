/* What the machine tells those who watch it. While anyone does, blocks run one at a time. */
#pragma once

#include "device/ptx/code.h"
#include "device/ptx/run.h"

typedef struct PtxAccess PtxAccess;
typedef struct PtxBlock PtxBlock;
typedef struct PtxFrame PtxFrame;

/* Any member may be NULL. An observer's own struct begins with this. */
struct PtxObserver {
    guint slot; /* its place in the `notes` of a block and of a frame; ptx_run() sets it */

    void (*start_block)(PtxObserver *self, PtxBlock *block);
    /* All of the grid's work comes before all that follows. Its last blocks still exist. */
    void (*end_grid)(PtxObserver *self);

    /* Lanes have entered a new frame, or are about to return from the running one. */
    void (*enter)(PtxObserver *self, PtxWarp *warp, PtxFrame *frame);
    void (*leave)(PtxObserver *self, PtxWarp *warp, PtxLanes lanes);

    /* Before it runs. `lanes` are those that its guard lets through, and may be none. */
    void (*instruction)(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                        PtxLanes lanes);
    /* The running instruction has located its bytes, and has not yet touched them. */
    void (*access)(PtxObserver *self, PtxWarp *warp, const PtxAccess *access);

    /* A kernel's malloc hands out memory that was freed in this launch. */
    void (*reuse)(PtxObserver *self, guint64 address, guint64 bytes);

    /* A barrier is complete, and its threads are still waiting. */
    void (*barrier)(PtxObserver *self, PtxBlock *block, guint number);
    /* Lanes are about to get the results of a collective. */
    void (*collective)(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                       const PtxInstruction *instruction, PtxLanes lanes);
};

/* What an observer keeps with a block or a frame. It is freed with that, or when it is replaced. */
typedef struct {
    gpointer data;
    GDestroyNotify free;
} PtxNote;

static inline void ptx_note_set(PtxNote *note, gpointer data, GDestroyNotify free)
{
    if (note->data)
        note->free(note->data);
    *note = (PtxNote){.data = data, .free = free};
}

static inline void ptx_notes_clear(PtxNote *notes)
{
    for (guint slot = 0; slot < PTX_MOST_OBSERVERS; slot++)
        ptx_note_set(&notes[slot], NULL, NULL);
}

#define PTX_TELL(observers, event, ...)                                                            \
    for (PtxObserver *const *observer = (observers); G_UNLIKELY(observer && *observer);            \
         observer++)                                                                               \
        if ((*observer)->event)                                                                    \
    (*observer)->event(*observer, ##__VA_ARGS__)
