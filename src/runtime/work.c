/* Hands each kind of work to the file that does it. */
#include "runtime/work.h"

#include "runtime/event.h"
#include "runtime/graph.h"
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

CudaError work_perform(const Work *work, guint stream)
{
    if (call_has_fault())
        return SUCCESS;
    switch (work->kind) {
    case NODE_KERNEL:
        return launch_perform(work, stream);
    case NODE_COPY:
    case NODE_FILL:
        return transfer_perform(work, stream);
    case NODE_HOST:
        call_release_output();
        work->host.function(work->host.data);
        return SUCCESS;
    case NODE_GRAPH:
        return graph_run(work->graph, stream);
    case NODE_RECORD:
        return event_stamp(work->event);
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
