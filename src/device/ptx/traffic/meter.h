/* An observer that counts each instruction's requests and branches, and can keep some to draw. */
#pragma once

#include "device/ptx/traffic/counts.h"
#include "device/ptx/traffic/request.h"

/* A request, and its array as the first lane's access describes it. */
typedef struct {
    PtxWarpRequest request;
    PtxStray array;
} PtxRequestSample;

/* An instruction, as reached by one chain of calls. */
typedef struct {
    const PtxSource *source;
    PtxCounts counts;
    /* PtxRequestSample, or NULL. From the first block that came: each warp's first, and the first
     * warp's next few. Also the costliest of any block. A branch has only those that diverged. */
    GArray *samples;
} PtxSite;

typedef struct PtxMeter PtxMeter;

PtxMeter *ptx_meter_new(gboolean keeps_samples);
void ptx_meter_free(PtxMeter *meter);
PtxObserver *ptx_meter_get_observer(PtxMeter *meter);

/* Of PtxSite, in the order first met. */
const GPtrArray *ptx_meter_list(const PtxMeter *meter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxMeter, ptx_meter_free)
