/* Turns an access's addresses into offsets within one array. */
#include "device/ptx/traffic/sample-private.h"

static gboolean is_same_array(const PtxStray *one, const PtxStray *other)
{
    return one->has_array && other->has_array &&
           one->address - (guint64)one->offset == other->address - (guint64)other->offset;
}

PtxRequestSample ptx_sample_of(PtxWarp *warp, const PtxAccess *access, guint lead)
{
    PtxRequestSample sample = {.request = ptx_request_of(warp, 0),
                               .array = ptx_access_describe(warp, access, lead)};
    guint64 start = sample.array.address - (guint64)sample.array.offset;
    FOR_LANES_IN (lane, access->lanes) {
        PtxStray own =
            access->is_in_one_array ? sample.array : ptx_access_describe(warp, access, lane);
        if (!is_same_array(&own, &sample.array))
            continue;
        sample.request.lanes |= ptx_lane_bits[lane];
        sample.request.offsets[lane] = (gint64)(access->addresses[lane] - start);
    }
    /* A shared address names its array, and only the place of its bytes tells the bank. */
    if (sample.array.kind == PTX_IN_SHARED)
        start = (guint64)(access->at[lead] - warp->block->workspace->shared - sample.array.offset);
    sample.request.array_start = start % PTX_BANK_ROW_BYTES;
    sample.request.bytes = access->bytes;
    sample.request.use = ptx_use_of(warp, access);
    return sample;
}
