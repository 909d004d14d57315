/* The wire is a mark on one granule. A library may write there unseen, so the value is kept too. */
#include "runtime/host/tripwire.h"

#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/site.h"

static struct {
    guint64 address; /* 0 if it is not laid */
    guint64 value;   /* of its granule */
    JournalOnHost record;
} wire;

__attribute__((no_sanitize_address)) static guint64 read_granule(guint64 address)
{
    return *(const volatile guint64 *)pointer_to(granule_of(address));
}

static void lift(void)
{
    if (wire.address && *shadow_of(wire.address) == MARK_TRIPWIRE)
        *shadow_of(wire.address) = 0;
    wire.address = 0;
}

void tripwire_lay(guint64 address, JournalOnHost record)
{
    HOLD_HOST_LOCK();
    lift();
    if (!shadow_covers(address) || *shadow_of(address) != 0)
        return;
    wire.address = address;
    wire.value = read_granule(address);
    wire.record = record;
    *shadow_of(address) = MARK_TRIPWIRE;
}

void tripwire_note_access(guint64 address, guint64 bytes, PtxUse use)
{
    HOLD_HOST_LOCK();
    if (address + bytes <= wire.address || address >= granule_of(wire.address) + GRANULE)
        return;
    if (use == PTX_READS && *shadow_of(wire.address) == MARK_TRIPWIRE &&
        read_granule(wire.address) == wire.value) {
        wire.record.other = (HostAct){.site = site_here()};
        host_report(&wire.record);
    }
    lift();
}
