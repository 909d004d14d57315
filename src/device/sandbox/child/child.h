/* Private to the child process, which runs one request at a time and keeps its state in globals. */
#pragma once

#include "device/sandbox/exchange.h"

extern Exchange *exchange;

/* Tells the parent that the launch comes next, and waits for its word. */
void child_await_turn(void);

/* Leaves in `arguments` the address of each of the kernel's, given where the buffers are. */
void child_pack_arguments(char *const *buffers, void **arguments);

/* Looks for a write in the `bytes` of margin that start at `offset` from the buffer's start. */
void child_check_margin(guint buffer, const guint8 *margin, gsize bytes, gint64 offset);

/* How far a kernel may overrun a buffer before it meets an illegal address. */
gsize child_margin(gsize bytes);

static inline char *child_data(guint buffer)
{
    return (char *)exchange + exchange->request.buffers[buffer].data;
}

gboolean child_run_on_card(GError **error);
gboolean child_run_on_emulator(GError **error);

/* Records where the emulator is and ends the process. Safe in a signal handler. */
G_NORETURN void child_stop(SandboxStop stop, const void *address);

/* An address in the kernel's code as an offset into its build; 0 for any other. */
guint32 child_code_offset(const void *address);
