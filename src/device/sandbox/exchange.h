/* Private to the sandbox: the memory that parent and child share. The parent fills in a request
 * and sends a byte; the child answers with a byte, or dies, and what it wrote is there either way.
 */
#pragma once

#include "device/sandbox/sandbox.h"

#define CHILD_ARGUMENT "--run-kernel-for-parent"
#define POISON_BYTE 0xFF /* a NaN in every format */

enum { CHILD_FD_SIGNALS = 3, CHILD_FD_EXCHANGE, CHILD_FD_IMAGE };

/* Before it launches, the child says that it is ready and waits for its turn. */
enum { CHILD_DONE, CHILD_READY };

typedef struct {
    char name[48];
    guint64 count, element_bytes;
    guint64 data, writers; /* offsets from the start of the exchange; `writers` may be 0 */
    gboolean is_output;
    guint8 margin_byte;
} ExchangeBuffer;

typedef struct {
    guint argument, offset;
    int buffer; /* -1 for a number */
    guint size;
    guint64 bits;
} ExchangeValue;

typedef struct {
    guint64 total_bytes;
    KernelBuildKind kind;
    char device[16], symbol[1024];
    Launch launch;
    ExchangeBuffer buffers[SANDBOX_MAX_BUFFERS];
    ExchangeValue values[KERNEL_MAX_PARAMETERS];
    guint buffer_count, value_count;
    int constants[KERNEL_MAX_PARAMETERS];
    double trace_seconds;
    guint64 access_budget;
    gboolean first_block_only;
} ExchangeRequest;

typedef struct {
    SandboxStop stop;
    TracePlace place;
    int fault_code; /* with STOP_CUDA_ERROR; 0 if the error was not CUDA's */
    char message[512], details[512];
    double seconds[3];
    gboolean overran[SANDBOX_MAX_BUFFERS];
    gint64 overrun_index[SANDBOX_MAX_BUFFERS];
    KernelTrace trace;
} ExchangeReply;

typedef struct {
    ExchangeRequest request;
    ExchangeReply reply;
} Exchange;

static inline gsize buffer_bytes(const ExchangeBuffer *buffer)
{
    return buffer->count * buffer->element_bytes;
}
