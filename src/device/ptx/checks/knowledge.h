/* The releases left at an address, and which of them a thread has heard of. */
#pragma once

#include "device/ptx/checks/order.h"

typedef struct PtxChannel PtxChannel;

PtxChannel *ptx_channel_new(void);
void ptx_channel_free(PtxChannel *channel);

/* Returns whether that added a release. */
gboolean ptx_channel_release(PtxChannel *channel, const PtxBlockOrder *block, guint thread,
                             const PtxFence *fence, PtxReach reach);

/* Knowledge never changes, and is shared. NULL is none. These two replace `*knowledge`. */
void ptx_knowledge_learn(PtxKnowledge **knowledge, PtxKnowledge *more, PtxTime now);
void ptx_knowledge_listen(PtxKnowledge **knowledge, const PtxChannel *channel,
                          const PtxBlockOrder *block, PtxReach reach);
void ptx_knowledge_forget(PtxKnowledge **knowledge);

gboolean ptx_knowledge_covers(const PtxKnowledge *knowledge, guint32 block_id, guint thread,
                              PtxTime time);
