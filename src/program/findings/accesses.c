/* Findings about an access that a kernel should not have made. */
#include "program/findings/findings.h"

#include <glib/gi18n.h>

/* An address below this is a null pointer with an index added. */
#define NULL_REACH (G_GUINT64_CONSTANT(1) << 32)

/* A shared variable's name comes with its function's. */
static const char *name_array(const JournalAccess *access, const KnownAllocation *allocation)
{
    const char *colon = strrchr(access->name, ':');
    if (allocation)
        return allocation->name;
    return *access->name ? (colon ? colon + 1 : access->name) : NULL;
}

static const char *label_array(const JournalAccess *access, const KnownAllocation *allocation)
{
    if (allocation || *access->name)
        return allocation ? allocation->label : name_array(access, NULL);
    switch (access->kind) {
    case PTX_IN_SHARED:
        return _("its shared memory");
    case PTX_IN_LOCAL:
        return _("its local variables");
    case PTX_IN_ARGUMENTS:
        return _("its arguments");
    default:
        return _("an array");
    }
}

static gint64 index_of(const JournalAccess *access)
{
    return access->offset / MAX(access->bytes, 1);
}

char *access_name_element(const ProgramRun *run, const JournalAccess *access)
{
    const KnownAllocation *allocation = known_allocation(run, access->allocation);
    const char *name = name_array(access, allocation);
    gboolean is_pointed_at = allocation && allocation->record->kind != JOURNAL_MEMORY_VARIABLE;
    if (!name || (access->array_bytes == access->bytes && !is_pointed_at))
        return g_strdup(label_array(access, allocation));
    return g_strdup_printf("%s[%" G_GINT64_FORMAT "]", name, index_of(access));
}

void finding_set_array(const ProgramRun *run, Finding *finding, const JournalAccess *access)
{
    finding->array = g_strdup(name_array(access, known_allocation(run, access->allocation)));
    finding->index = index_of(access);
}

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

/* In values of the size that was accessed, where the array is made of such. */
static char *detail_overrun(const JournalAccess *access, const char *thread, gint64 *index)
{
    gint64 size = MAX(access->bytes, 1);
    gboolean is_in_values = access->offset % size == 0 && access->array_bytes % size == 0 &&
                            access->array_bytes >= (guint64)size;
    *index = is_in_values ? access->offset / size : access->offset;
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, *index);
    g_autofree char *room = text_count(access->array_bytes / (is_in_values ? size : 1));
    if (!is_in_values || size == 1)
        return g_strdup_printf(_("It has %s bytes, numbered from 0, and %s goes to byte %s."), room,
                               thread, number);
    return g_strdup_printf(
        ngettext(
            "It has room for %s value of %u bytes, numbered from 0, and %s goes to number %s.",
            "It has room for %s values of %u bytes, numbered from 0, and %s goes to number %s.",
            access->array_bytes / size),
        room, access->bytes, thread, number);
}

static const char *advise_on_overrun(const JournalAccess *access)
{
    if (access->offset < 0)
        return _("Test that the index is not below 0 before using it, above all at the edge of the "
                 "data.");
    if (access->kind == PTX_IN_SHARED)
        return _("Compare the index with the array’s size. An extern __shared__ array has only the "
                 "bytes that the launch’s third number gives it.");
    return _("Test the index against the array’s length before using it, and check that the "
             "allocation’s size is in bytes.");
}

static Finding describe_overrun(const JournalAccess *access, const char *array, const char *thread,
                                guint64 count)
{
    Finding finding = {
        .kind = access->is_write ? FINDING_OUT_OF_BOUNDS_WRITE : FINDING_OUT_OF_BOUNDS_READ,
        .title = title_overrun(access, array),
        .fix = g_strdup(advise_on_overrun(access)),
    };
    g_autofree char *where = detail_overrun(access, thread, &finding.index);
    g_autofree char *times = text_count(count);
    g_autofree char *effect =
        count == 0 ? g_strdup(_("That is so far out that the kernel was stopped."))
        : count == 1
            ? g_strdup(_("A card often lets that pass, so the result may be right by luck."))
            : g_strdup_printf(_("It happens %s times in that launch. A card often lets that pass, "
                                "so the result may be right by luck."),
                              times);
    finding.detail = g_strjoin(" ", where, effect, NULL);
    return finding;
}

static Finding describe_wild_address(const JournalAccess *access, const char *thread)
{
    g_autofree char *address = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", access->address);
    if (access->is_host_memory)
        return (Finding){
            .kind = FINDING_HOST_POINTER,
            .title = g_strdup(_("a kernel is given a pointer to the host’s memory")),
            .detail = g_strdup_printf(
                _("The GPU cannot reach the host’s own arrays, and %s goes to one, at %s."), thread,
                address),
            .fix = g_strdup(_("Give the kernel the pointer that cudaMalloc made, and copy the data "
                              "there with cudaMemcpy.")),
        };
    gboolean is_null = access->kind == PTX_IN_GLOBAL && access->address < NULL_REACH;
    return (Finding){
        .kind = FINDING_ILLEGAL_ADDRESS,
        .title = g_strdup(is_null ? _("a kernel uses a null pointer")
                                  : _("a kernel uses an address where there is no memory")),
        .detail = g_strdup_printf(_("Nothing is at %s, where %s goes."), address, thread),
        .fix = g_strdup(is_null ? _("Check that this pointer is set by a cudaMalloc that succeeds.")
                                : _("Check the index, and that the pointer came from cudaMalloc.")),
    };
}

Finding finding_of_access(const ProgramRun *run, const JournalAccess *access,
                          const JournalPlace *place, guint64 count)
{
    const KnownAllocation *allocation = known_allocation(run, access->allocation);
    const char *array = label_array(access, allocation);
    g_autofree char *thread = thread_describe(place);
    Finding finding;
    if (access->is_freed)
        finding = (Finding){
            .kind = FINDING_USE_AFTER_FREE,
            .title = g_strdup_printf(_("a kernel uses %s after it was freed"), array),
            .detail = g_strdup_printf(_("The first to do so is %s."), thread),
            .fix = g_strdup(_("Free it only after the last launch that needs it.")),
        };
    else if (access->has_array && !access->is_host_memory)
        finding = describe_overrun(access, array, thread, count);
    else
        return describe_wild_address(access, thread);
    finding.array = g_strdup(name_array(access, allocation));
    finding_add_allocation(&finding, allocation);
    return finding;
}
