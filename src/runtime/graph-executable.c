/* The calls that make, update and launch an executable graph. */
#include "runtime/graph.h"
#include "runtime/stream.h"

#define DEVICE_LAUNCH 4 /* cudaGraphInstantiateFlagDeviceLaunch */

/* Also cudaGraphInstantiateWithFlags. */
CudaError cudaGraphInstantiate(Graph **executable, Graph *graph, guint64 flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(executable && handle_is(graph, HANDLE_GRAPH) && graph_sort(graph), ERROR_INVALID_VALUE);
    if (flags & DEVICE_LAUNCH)
        call_lack("cudaGraphInstantiateFlagDeviceLaunch");
    *executable = graph_clone(graph, HANDLE_EXECUTABLE);
    (*executable)->flags = flags;
    return SUCCESS;
}

CudaError cudaGraphExecGetFlags(Graph *executable, guint64 *flags)
{
    BEGIN_CALL();
    REQUIRE(flags && handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    *flags = executable->flags;
    return SUCCESS;
}

CudaError cudaGraphExecDestroy(Graph *executable)
{
    BEGIN_CALL();
    REQUIRE(handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    graph_free(executable);
    return SUCCESS;
}

CudaError cudaGraphUpload(Graph *executable, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    return stream_find(&stream);
}

CudaError cudaGraphLaunch(Graph *executable, Stream *stream)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    TRY(stream_find(&stream));
    Work work = work_new(NODE_GRAPH);
    work.graph = executable;
    return stream_submit(stream, &work);
}

/* Nodes are paired in the order they were added. */
static CudaUpdate compare_shapes(const Graph *executable, const Graph *graph)
{
    if (executable->nodes->len != graph->nodes->len)
        return (CudaUpdate){.result = UPDATE_TOPOLOGY_CHANGED};
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < graph->nodes->len; i++)
        g_hash_table_insert(pairs, graph->nodes->pdata[i], executable->nodes->pdata[i]);

    for (guint i = 0; i < graph->nodes->len; i++) {
        GraphNode *node = graph->nodes->pdata[i], *old = executable->nodes->pdata[i];
        gboolean is_wired_alike = node->after->len == old->after->len;
        for (guint j = 0; is_wired_alike && j < node->after->len; j++)
            is_wired_alike =
                g_hash_table_lookup(pairs, node->after->pdata[j]) == old->after->pdata[j];
        if (!is_wired_alike)
            return (CudaUpdate){.result = UPDATE_TOPOLOGY_CHANGED, .node = node};
        if (node->work.kind != old->work.kind)
            return (CudaUpdate){.result = UPDATE_KIND_CHANGED, .node = node};
    }
    return (CudaUpdate){.result = UPDATE_DONE};
}

CudaError cudaGraphExecUpdate(Graph *executable, Graph *graph, CudaUpdate *update)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(update && handle_is(executable, HANDLE_EXECUTABLE) && handle_is(graph, HANDLE_GRAPH),
            ERROR_INVALID_VALUE);
    *update = compare_shapes(executable, graph);
    REQUIRE(update->result == UPDATE_DONE, ERROR_GRAPH_UPDATE);
    for (guint i = 0; i < graph->nodes->len; i++) {
        GraphNode *node = graph->nodes->pdata[i], *old = executable->nodes->pdata[i];
        work_clear(&old->work);
        old->work = work_copy(&node->work);
    }
    return SUCCESS;
}

CudaError cudaGraphNodeSetEnabled(Graph *executable, GraphNode *node, guint is_enabled)
{
    BEGIN_CALL();
    REQUIRE(handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    TRY(graph_find_copy(executable, node, &node));
    node->is_disabled = !is_enabled;
    return SUCCESS;
}

CudaError cudaGraphNodeGetEnabled(Graph *executable, GraphNode *node, guint *is_enabled)
{
    BEGIN_CALL();
    REQUIRE(is_enabled && handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    TRY(graph_find_copy(executable, node, &node));
    *is_enabled = !node->is_disabled;
    return SUCCESS;
}
