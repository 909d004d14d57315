/* Walks the stack, and keeps the frames that lie in the executable. */
#include "runtime/site.h"

#include <link.h>
#include <unwind.h>

/* The executable's load address, and its code as linked. */
static guintptr load_address, code_start = G_MAXSIZE, code_end;

typedef struct {
    JournalSite site;
    guint count;
} Walk;

static int note_executable(struct dl_phdr_info *object, size_t size, void *unused)
{
    load_address = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            code_start = MIN(code_start, segment->p_vaddr);
            code_end = MAX(code_end, segment->p_vaddr + segment->p_memsz);
        }
    }
    return 1; /* the executable comes first */
}

void site_prepare(void)
{
    dl_iterate_phdr(note_executable, NULL);
    site_here(); /* the unwinder sets itself up on first use, which a signal handler must not do */
}

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *data)
{
    Walk *walk = data;
    int is_interrupted;
    guintptr address = _Unwind_GetIPInfo(frame, &is_interrupted) - load_address;
    if (!is_interrupted)
        address--; /* a return address may belong to the next line */
    if (address >= code_start && address < code_end)
        walk->site.frames[walk->count++] = address;
    return walk->count < JOURNAL_SITE_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

JournalSite site_here(void)
{
    Walk walk = {0};
    _Unwind_Backtrace(note_frame, &walk);
    return walk.site;
}

JournalSite site_at(guint64 address)
{
    address -= load_address;
    return (JournalSite){.frames = {address >= code_start && address < code_end ? address : 0}};
}
