/* A request is one load, store or atomic by the threads of one warp. This is what one costs, by
 * the rules that Nsight Compute shows for compute capability 9.0: see docs/traffic.md. */
#pragma once

#include "device/ptx/checks.h"
#include "device/ptx/lanes.h"

#define PTX_SECTOR_BYTES 32 /* global memory moves in these */
#define PTX_BANK_COUNT 32
#define PTX_BANK_BYTES 4
#define PTX_BANK_ROW_BYTES 128

/* One that is kept to be drawn; or with no `bytes`, a branch. */
typedef struct {
    Dim3 block, block_size;
    guint warp;
    PtxLanes lanes;
    PtxLanes taken; /* of a branch: the lanes that go one way */
    guint bytes;    /* for each lane; a power of two */
    PtxUse use;
    guint array_start;             /* how far into a row of banks, and so into a sector */
    guint64 order;                 /* rises through a launch */
    gint64 offsets[PTX_WARP_SIZE]; /* from the start of the array */
} PtxWarpRequest;

/* How many sectors or passes a request takes, and the fewest that could carry the same. */
typedef struct {
    guint spent, least;
} PtxCost;

PtxCost ptx_count_sectors(const guint64 *addresses, PtxLanes lanes, guint bytes);

typedef struct {
    guint8 pass;         /* from 0 */
    gboolean has_waited; /* for another word of its bank */
} PtxService;

/* Shared memory serves one word of each bank in a pass. Each pass beyond the least is a bank
 * conflict. `services`, unless NULL, gets each lane's. */
PtxCost ptx_count_passes(const guint64 *addresses, PtxLanes lanes, guint bytes, PtxUse use,
                         PtxService *services);

/* Numbers that fall into sectors and banks as its addresses did. */
void ptx_warp_request_place(const PtxWarpRequest *request, guint64 addresses[PTX_WARP_SIZE]);

/* For one that comes from outside: whether all the above may be given it. */
gboolean ptx_warp_request_is_valid(const PtxWarpRequest *request);
