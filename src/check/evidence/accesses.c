/* The user's names for what a kernel touches, and findings about pointers that lead to no array. */
#include "check/evidence/findings.h"

#include <glib/gi18n.h>

/* An address below this is a null pointer with an index added. */
#define NULL_REACH (G_GUINT64_CONSTANT(1) << 32)

/* A variable's name may come with its function's. */
const char *access_name_array(const Evidence *evidence, const JournalAccess *access)
{
    const KnownAllocation *allocation = known_allocation(evidence, access->allocation);
    const char *colon = strrchr(access->name, ':');
    if (allocation)
        return allocation->name ? allocation->name : *access->parameter ? access->parameter : NULL;
    return *access->name ? (colon ? colon + 1 : access->name) : NULL;
}

const char *access_label_array(const Evidence *evidence, const JournalAccess *access)
{
    const KnownAllocation *allocation = known_allocation(evidence, access->allocation);
    const char *name = access_name_array(evidence, access);
    if (name || allocation)
        return name ? name : allocation->label;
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

/* Rounded down. Without -G code, the size of the access stands for the element's. */
static gint64 index_of(const JournalAccess *access)
{
    gint64 size = MAX(access->element_bytes ? access->element_bytes : access->bytes, 1);
    return access->offset / size - (access->offset % size < 0);
}

char *access_name_element(const Evidence *evidence, const JournalAccess *access)
{
    const KnownAllocation *allocation = known_allocation(evidence, access->allocation);
    const char *name = access_name_array(evidence, access);
    gboolean is_pointed_at = allocation && allocation->record->kind != JOURNAL_MEMORY_VARIABLE;
    if (name && access->element_bytes)
        return g_strconcat(name, access->part, NULL);
    if (!name || (access->array_bytes == access->bytes && !is_pointed_at))
        return g_strdup(access_label_array(evidence, access));
    return g_strdup_printf("%s[%" G_GINT64_FORMAT "]", name, index_of(access));
}

void finding_set_array(const Evidence *evidence, Finding *finding, const JournalAccess *access)
{
    finding->array = g_strdup(access_name_array(evidence, access));
    finding->index = index_of(access);
    /* d_in is plainly in, but d is not. */
    if (finding->detail && finding->array && *access->parameter &&
        !g_str_match_string(access->parameter, finding->array, FALSE)) {
        g_autofree char *detail = finding->detail;
        g_autofree char *other_name = g_strdup_printf(_("In the kernel, %s is called %s."),
                                                      finding->array, access->parameter);
        finding->detail = g_strjoin(" ", detail, other_name, NULL);
    }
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
    if (access->kind == PTX_IN_LOCAL)
        return (Finding){
            .kind = access->is_write ? FINDING_OUT_OF_BOUNDS_WRITE : FINDING_OUT_OF_BOUNDS_READ,
            .title = g_strdup(_("a kernel goes outside its local variables")),
            .detail = g_strdup_printf(_("The first to do so is %s."), thread),
            .fix = g_strdup(_("Compare the index with the array’s size, and return no pointer to a "
                              "local variable.")),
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

static Finding describe_late_use(const Evidence *evidence, const JournalAccess *access,
                                 const char *thread)
{
    Finding finding = {
        .kind = FINDING_USE_AFTER_FREE,
        .title = g_strdup_printf(_("a kernel uses %s after it was freed"),
                                 access_label_array(evidence, access)),
        .detail = g_strdup_printf(_("The first to do so is %s."), thread),
        .fix = g_strdup(_("Free it only after the last launch that needs it.")),
        .array = g_strdup(access_name_array(evidence, access)),
    };
    finding_add_allocation(&finding, known_allocation(evidence, access->allocation));
    return finding;
}

void find_in_access(const Evidence *evidence, const JournalStray *stray)
{
    const JournalAccess *access = &stray->access;
    g_autofree char *thread = thread_describe(&stray->place);
    if (access_is_overrun(access))
        find_overrun(evidence, stray);
    else
        finding_file_for_thread(evidence,
                                access->is_freed ? describe_late_use(evidence, access, thread)
                                                 : describe_wild_address(access, thread),
                                &stray->place, stray->launch);
}
