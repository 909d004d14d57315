/* The marks of global memory, which last from launch to launch, and the stories that they tell. */
#include "device/ptx/checks/unset.h"

#include <string.h>

#define MOST_FOLLOWED_BYTES ((guint64)256 << 20) /* of one allocation */

typedef struct {
    guint64 address, size;
    PtxMark *marks; /* NULL while all of it is set */
} Marked;

static void marked_free(gpointer marked)
{
    g_free(((Marked *)marked)->marks);
    g_free(marked);
}

void ptx_unset_memory_init(PtxUnsetMemory *memory, PtxHazards *hazards)
{
    *memory = (PtxUnsetMemory){
        .hazards = hazards,
        .marks = ptx_memory_new(),
        .regions = g_ptr_array_new_with_free_func(marked_free),
        .stories = g_array_sized_new(FALSE, TRUE, sizeof(PtxStory), PTX_SET),
        .story_numbers = g_hash_table_new(NULL, NULL),
    };
    g_array_set_size(memory->stories, PTX_FIRST_STORY);
}

void ptx_unset_memory_clear(PtxUnsetMemory *memory)
{
    ptx_memory_free(memory->marks);
    g_ptr_array_unref(memory->regions);
    g_array_unref(memory->stories);
    g_hash_table_unref(memory->story_numbers);
}

void ptx_unset_memory_add(PtxUnsetMemory *memory, guint64 address, guint64 bytes)
{
    if (bytes == 0 || bytes > MOST_FOLLOWED_BYTES)
        return;
    Marked *marked = g_new(Marked, 1);
    *marked = (Marked){.address = address, .size = bytes, .marks = g_try_malloc0(bytes)};
    g_ptr_array_add(memory->regions, marked);
    ptx_memory_add(memory->marks, (PtxRegion){.address = address, .size = bytes, .owner = marked});
}

void ptx_unset_memory_remove(PtxUnsetMemory *memory, guint64 address)
{
    const PtxRegion *region = ptx_memory_find(memory->marks, address);
    if (!region)
        return;
    /* A story may still name it, but must not lead to its owner. */
    for (guint mark = PTX_FIRST_STORY; mark < memory->stories->len; mark++) {
        PtxStray *access = &ptx_story(memory, mark)->hazard.access;
        if (access->address - region->address < region->size)
            access->owner = NULL;
    }
    g_ptr_array_remove_fast(memory->regions, region->owner);
    ptx_memory_remove(memory->marks, region->address);
}

PtxMark *ptx_unset_memory_find(PtxUnsetMemory *memory, guint64 address, guint64 bytes,
                               gboolean will_unset)
{
    const PtxRegion *region = ptx_memory_find_all(memory->marks, address, bytes);
    Marked *marked = region ? region->owner : NULL;
    if (marked && !marked->marks && will_unset && (marked->marks = g_try_malloc(marked->size)))
        memset(marked->marks, PTX_SET, marked->size);
    return marked && marked->marks ? marked->marks + (address - marked->address) : NULL;
}

void ptx_unset_memory_copy(PtxUnsetMemory *memory, guint64 to, guint64 from, guint64 bytes)
{
    const PtxMark *source = ptx_unset_memory_find(memory, from, bytes, FALSE);
    PtxMark *target = ptx_unset_memory_find(memory, to, bytes, source != NULL);
    if (!target)
        return;
    Marked *marked = ptx_memory_find(memory->marks, to)->owner;
    if (source)
        memmove(target, source, bytes);
    else if (bytes == marked->size)
        g_clear_pointer(&marked->marks, g_free);
    else
        memset(target, PTX_SET, bytes);
}

static gboolean is_stored_result(const PtxUnsetMemory *memory, PtxMark mark)
{
    return mark != PTX_SET && ptx_story(memory, mark)->is_stored;
}

void ptx_unset_memory_report_results(PtxUnsetMemory *memory, guint64 address, guint64 bytes,
                                     PtxHazardKind kind)
{
    const PtxMark *marks = memory->stories->len > PTX_FIRST_STORY
                               ? ptx_unset_memory_find(memory, address, bytes, FALSE)
                               : NULL;
    for (guint64 i = 0; marks && i < bytes; i++)
        if ((i == 0 || marks[i] != marks[i - 1]) && is_stored_result(memory, marks[i]))
            ptx_story_report(memory, marks[i], kind, ptx_story(memory, marks[i])->hazard.place);
}

/* What the watched blocks have just stored is still there, since others do not write the same. */
static void keep_only_new_results(const PtxUnsetMemory *memory, Marked *marked)
{
    gboolean stays[PTX_SET + 1] = {0}, any_stays = FALSE;
    for (guint mark = PTX_FIRST_STORY; mark < memory->stories->len; mark++)
        any_stays |= stays[mark] =
            is_stored_result(memory, mark) && ptx_story(memory, mark)->launch == memory->launch;
    if (!any_stays)
        g_clear_pointer(&marked->marks, g_free);
    for (guint64 i = 0; marked->marks && i < marked->size; i++)
        marked->marks[i] = stays[marked->marks[i]] ? marked->marks[i] : PTX_SET;
}

void ptx_unset_memory_end_launch(PtxUnsetMemory *memory, gboolean all_was_watched)
{
    for (guint i = 0; !all_was_watched && i < memory->regions->len; i++)
        if (((Marked *)memory->regions->pdata[i])->marks)
            keep_only_new_results(memory, memory->regions->pdata[i]);
    memory->launch++;
}

PtxMark ptx_story_find(const PtxUnsetMemory *memory, gconstpointer key)
{
    return (PtxMark)GPOINTER_TO_UINT(g_hash_table_lookup(memory->story_numbers, key));
}

PtxMark ptx_story_add(PtxUnsetMemory *memory, gconstpointer key, PtxStory story)
{
    PtxMark mark = (PtxMark)memory->stories->len;
    story.root = story.root ? story.root : mark;
    if (mark != PTX_SET)
        g_array_append_val(memory->stories, story);
    else
        memory->hazards->has_forgotten = TRUE;
    g_hash_table_insert(memory->story_numbers, (gpointer)key, GUINT_TO_POINTER(mark));
    return mark;
}

void ptx_story_report(PtxUnsetMemory *memory, PtxMark mark, PtxHazardKind kind, PtxPlace place)
{
    PtxHazard hazard = ptx_story(memory, mark)->hazard;
    hazard.kind = kind;
    hazard.place = place;
    if (ptx_hazards_is_new(memory->hazards, kind == PTX_UNSET_STORED ? kind : PTX_UNSET_RESULT,
                           hazard.other.source, NULL))
        ptx_hazards_add(memory->hazards, hazard);
}
