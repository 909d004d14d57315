/* Findings about an access outside its array. A thread that should not be there at all goes past
 * several arrays on several lines, and that is one finding with further places. */
#include "check/evidence/findings.h"

#include <glib/gi18n.h>

static char *title_overrun(const JournalAccess *access, const char *array)
{
    if (access->offset < 0)
        return g_strdup_printf(access->is_write ? _("a kernel writes before the start of %s")
                                                : _("a kernel reads before the start of %s"),
                               array);
    return g_strdup_printf(access->is_write ? _("a kernel writes past the end of %s")
                                            : _("a kernel reads past the end of %s"),
                           array);
}

static char *tell_where(const Evidence *evidence, const JournalAccess *access, const char *thread)
{
    guint64 size = MAX(access->element_bytes ? access->element_bytes : access->bytes, 1);
    gboolean is_whole = access->array_bytes % size == 0 && access->array_bytes >= size;
    gboolean straddles = access->offset >= 0 && (guint64)access->offset < access->array_bytes;
    gboolean is_indexed =
        access->element_bytes ? *access->part == '[' : access->offset % (gint64)size == 0;
    if (!is_whole || straddles || !is_indexed || !access_name_array(evidence, access)) {
        gint64 byte = straddles ? access->offset + access->bytes - 1 : access->offset;
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, byte);
        g_autofree char *room = text_count(access->array_bytes);
        return g_strdup_printf(_("It has %s bytes, numbered from 0, and %s goes to byte %s."), room,
                               thread, number);
    }
    g_autofree char *room = text_count(access->array_bytes / size);
    g_autofree char *element = access_name_element(evidence, access);
    return g_strdup_printf(
        ngettext("It has room for %s value, numbered from 0, and %s goes to %s.",
                 "It has room for %s values, numbered from 0, and %s goes to %s.",
                 access->array_bytes / size),
        room, thread, element);
}

static char *tell_effect(guint64 count)
{
    if (count == 0)
        return g_strdup(_("The kernel may not use that address, so it was stopped."));
    if (count == 1)
        return g_strdup(_("A card often lets that pass, so the result may be right by luck."));
    g_autofree char *times = text_count(count);
    return g_strdup_printf(_("It happens %s times in that launch. A card often lets that pass, so "
                             "the result may be right by luck."),
                           times);
}

static const char *advise(const Evidence *evidence, const JournalStray *stray)
{
    const JournalAccess *access = &stray->access;
    const JournalLaunch *launch = evidence_find_launch(evidence, stray->launch);
    const KnownAllocation *allocation = known_allocation(evidence, access->allocation);
    if (access->offset < 0)
        return _("Test that the index is not below 0 before using it, above all at the edge of the "
                 "data.");
    if (access->kind == PTX_IN_SHARED && launch && launch->shared_bytes == access->array_bytes)
        return _("An extern __shared__ array has only the bytes that the launch’s third number "
                 "gives it. Count that in bytes, with sizeof.");
    if (!allocation || allocation->record->kind == JOURNAL_MEMORY_VARIABLE)
        return _("Compare the index with the array’s size. The last entry’s index is one less.");
    return _("Test the index against the array’s length before using it, and check that the "
             "allocation’s size is in bytes.");
}

static gboolean is_same_slip(const JournalStray *one, const JournalStray *other)
{
    return one->launch == other->launch && access_is_overrun(&other->access) &&
           (one->access.offset < 0) == (other->access.offset < 0) &&
           (one->access.kind == PTX_IN_GLOBAL) == (other->access.kind == PTX_IN_GLOBAL) &&
           (one->access.kind == PTX_IN_GLOBAL || g_str_equal(one->access.name, other->access.name));
}

/* The strays of its launch that go the same way, itself among them. */
static GPtrArray *gather_slip(const Evidence *evidence, const JournalStray *stray)
{
    GPtrArray *slip = g_ptr_array_new();
    for (guint i = 0; i < evidence->records->len; i++) {
        const JournalRecord *record = evidence->records->pdata[i];
        if (record->kind == JOURNAL_STRAY && is_same_slip(stray, &record->stray) &&
            (!evidence->parts_reads_from_writes ||
             stray->access.is_write == record->stray.access.is_write))
            g_ptr_array_add(slip, (gpointer)&record->stray);
    }
    if (!g_ptr_array_find(slip, stray, NULL))
        g_ptr_array_add(slip, (gpointer)stray);
    return slip;
}

static gboolean is_on_same_line(const Evidence *evidence, const JournalStray *one,
                                const JournalStray *other)
{
    SourceLine first = evidence_locate_thread(evidence, &one->place, one->launch);
    SourceLine second = evidence_locate_thread(evidence, &other->place, other->launch);
    return first.line == second.line && first.file == second.file;
}

/* Of those on the first line, a write does the most harm. */
static const JournalStray *choose_leader(const Evidence *evidence, const GPtrArray *slip)
{
    for (guint i = 0; i < slip->len; i++) {
        const JournalStray *stray = slip->pdata[i];
        if (stray->access.is_write && is_on_same_line(evidence, stray, slip->pdata[0]))
            return stray;
    }
    return slip->pdata[0];
}

static void mention_others(const Evidence *evidence, Finding *finding, const GPtrArray *slip,
                           const JournalStray *leader)
{
    for (guint i = 0; i < slip->len; i++) {
        const JournalStray *other = slip->pdata[i];
        const char *array = access_label_array(evidence, &other->access);
        if (is_on_same_line(evidence, other, leader) &&
            g_str_equal(array, access_label_array(evidence, &leader->access)))
            continue;
        SourceLine where = evidence_locate_thread(evidence, &other->place, other->launch);
        g_autofree char *title = title_overrun(&other->access, array);
        g_autofree char *words = g_strdup_printf(_("%s too."), title);
        finding_add_place(finding, where.file, where.line, words);
    }
}

void find_overrun(const Evidence *evidence, const JournalStray *stray)
{
    g_autoptr(GPtrArray) slip = gather_slip(evidence, stray);
    if (slip->pdata[0] != stray)
        return;
    const JournalStray *leader = choose_leader(evidence, slip);
    const JournalAccess *access = &leader->access;
    g_autofree char *thread = thread_describe(&leader->place);
    g_autofree char *where = tell_where(evidence, access, thread),
                    *effect = tell_effect(leader->count);
    Finding finding = {
        .kind = access->is_write ? FINDING_OUT_OF_BOUNDS_WRITE : FINDING_OUT_OF_BOUNDS_READ,
        .title = title_overrun(access, access_label_array(evidence, access)),
        .detail = g_strjoin(" ", where, effect, NULL),
        .fix = g_strdup(advise(evidence, leader)),
    };
    finding_set_array(evidence, &finding, access);
    mention_others(evidence, &finding, slip, leader);
    finding_add_allocation(&finding, known_allocation(evidence, access->allocation));
    finding_file_for_thread(evidence, finding, &leader->place, leader->launch);
}
