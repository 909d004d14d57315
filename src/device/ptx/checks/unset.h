/* Follows values that nothing has set, as Valgrind does: copying one is no fault, and it is
 * reported when it decides a branch or an address, or when what was computed from it reaches the
 * host.
 *
 * Each byte of memory has a mark. Registers have one too, beside a mask of their unset bits. */
#pragma once

#include "device/ptx/checks/hazards.h"

/* Any other mark is the number of the story that the byte came by. Fresh memory is all zeros. */
typedef guint8 PtxMark;
enum { PTX_NEVER_SET = 0, PTX_FIRST_STORY = 1, PTX_SET = 0xff };

/* How an unset value got where it is. */
typedef struct {
    PtxHazard hazard;     /* `other`, `origin` and `access` say where it was read */
    PtxMark root;         /* the story of that reading */
    gboolean is_computed; /* from an unset value, and not just a copy of one */
    gboolean is_stored;   /* in global memory, at the hazard's `place` */
    gboolean is_reported;
    guint launch; /* the last one that stored it */
} PtxStory;

typedef struct {
    PtxHazards *hazards;
    PtxMemory *marks;   /* a region for each allocation that is followed */
    GPtrArray *regions; /* the owners of those */
    GArray *stories;
    GHashTable *story_numbers;
    guint launch;
} PtxUnsetMemory;

void ptx_unset_memory_init(PtxUnsetMemory *memory, PtxHazards *hazards);
void ptx_unset_memory_clear(PtxUnsetMemory *memory);
void ptx_unset_memory_add(PtxUnsetMemory *memory, guint64 address, guint64 bytes);
void ptx_unset_memory_remove(PtxUnsetMemory *memory, guint64 address);
void ptx_unset_memory_copy(PtxUnsetMemory *memory, guint64 to, guint64 from, guint64 bytes);
void ptx_unset_memory_report_results(PtxUnsetMemory *memory, guint64 address, guint64 bytes,
                                     PtxHazardKind kind);
void ptx_unset_memory_end_launch(PtxUnsetMemory *memory, gboolean all_was_watched);

/* The marks of some global bytes; NULL if they are all set. With `will_unset`, NULL only if the
 * memory is not followed at all. */
PtxMark *ptx_unset_memory_find(PtxUnsetMemory *memory, guint64 address, guint64 bytes,
                               gboolean will_unset);

static inline PtxStory *ptx_story(const PtxUnsetMemory *memory, PtxMark mark)
{
    return &g_array_index(memory->stories, PtxStory, mark);
}

/* The story that `key` stands for, or 0 if there is none yet. */
PtxMark ptx_story_find(const PtxUnsetMemory *memory, gconstpointer key);

/* PTX_SET once there are too many, so that nothing is reported without its story. */
PtxMark ptx_story_add(PtxUnsetMemory *memory, gconstpointer key, PtxStory story);

/* Adds a hazard, if it is the first from that story's reading. */
void ptx_story_report(PtxUnsetMemory *memory, PtxMark mark, PtxHazardKind kind, PtxPlace place);

PtxObserver *ptx_unset_check_new(PtxUnsetMemory *memory);
