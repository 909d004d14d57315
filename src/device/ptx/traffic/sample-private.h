/* Private to the observers of traffic: the running access, written down. */
#pragma once

#include "device/ptx/checks/hazards.h"
#include "device/ptx/traffic/meter.h"

static inline PtxUse ptx_use_of(const PtxWarp *warp, const PtxAccess *access)
{
    return warp->next[-1].opcode->role == PTX_IS_ATOMIC ? PTX_UPDATES_ATOMICALLY
           : access->is_write                           ? PTX_WRITES
                                                        : PTX_READS;
}

static inline PtxWarpRequest ptx_request_of(const PtxWarp *warp, PtxLanes lanes)
{
    return (PtxWarpRequest){.block = warp->block->index,
                            .block_size = warp->block->grid->request->launch.block,
                            .warp = warp->index,
                            .lanes = lanes};
}

/* Has those lanes that mean the same array as `lead` does. */
PtxRequestSample ptx_sample_of(PtxWarp *warp, const PtxAccess *access, guint lead);
