/* Hands each kind of work to the file that does it. */
#include "runtime/work.h"

#include "base/stopwatch.h"
#include "runtime/event.h"
#include "runtime/graph.h"
#include "runtime/host/order.h"
#include "runtime/host/results.h"
#include "runtime/launch.h"
#include "runtime/pool.h"
#include "runtime/transfer.h"

Work work_new(CudaNodeKind kind)
{
    return (Work){.kind = kind, .call = call_name(), .site = *call_site()};
}

Work work_copy(const Work *work)
{
    Work copy = *work;
    if (work->kernel.arguments)
        g_bytes_ref(work->kernel.arguments);
    if (work->graph)
        copy.graph = graph_clone(work->graph, HANDLE_GRAPH);
    if (work->allocation)
        work->allocation->graph_uses++;
    return copy;
}

void work_clear(Work *work)
{
    g_clear_pointer(&work->kernel.arguments, g_bytes_unref);
    g_clear_pointer(&work->graph, graph_free);
    Allocation *allocation = g_steal_pointer(&work->allocation);
    if (allocation && --allocation->graph_uses == 0 && allocation->is_dormant &&
        !allocation->is_freed)
        allocation_free(allocation);
}

static void keep_books(const Work *work, guint stream, Past *past)
{
    if (recorder_settings()->check == JOURNAL_CHECK_NONE)
        return;
    double start = stopwatch_now();
    Task *task = task_new_for_work(work, stream);
    if (work->kind == NODE_KERNEL)
        results_note_launch(task);
    else if (work->kind == NODE_COPY)
        results_note_copy(task, &work->transfer);
    order_add(task, past);
    event_leave_out(stopwatch_now() - start);
}

CudaError work_perform(const Work *work, guint stream, Past *past)
{
    if (call_has_fault())
        return SUCCESS;
    switch (work->kind) {
    case NODE_KERNEL:
        TRY(launch_perform(work, stream));
        keep_books(work, stream, past);
        return SUCCESS;
    case NODE_COPY:
    case NODE_FILL:
        TRY(transfer_perform(work, stream));
        keep_books(work, stream, past);
        return SUCCESS;
    case NODE_HOST:
        call_release_output();
        order_wait(past); /* it may tell any thread that it has been called */
        work->host.function(work->host.data);
        return SUCCESS;
    case NODE_GRAPH:
        return graph_run(work->graph, stream, past);
    case NODE_RECORD:
        return event_stamp(work->event, stream, past);
    case NODE_WAIT:
        event_join(work->event, past);
        return SUCCESS;
    case NODE_ALLOCATE:
        REQUIRE(!work->allocation->is_freed, ERROR_INVALID_VALUE);
        pool_wake(work->allocation);
        return SUCCESS;
    case NODE_FREE:
        allocation_set_dormant(work->allocation, TRUE);
        return SUCCESS;
    default:
        return SUCCESS; /* all that could be waited for is done */
    }
}
