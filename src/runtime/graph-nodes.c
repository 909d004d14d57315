/* The calls that add a node, change it, or change its copy in an executable graph. Each kind of
 * node has three of its own, and all come down to the three that take a cudaGraphNodeParams. */
#include "runtime/graph.h"
#include "runtime/launch.h"
#include "runtime/pool.h"
#include "runtime/transfer.h"

static CudaError prepare_kernel(const CudaKernelNode *given, Work *work)
{
    if (given->extra)
        call_lack("cudaKernelNodeParams.extra");
    Launch launch = {
        .grid = given->grid, .block = given->block, .shared_bytes = given->shared_bytes};
    return launch_prepare(given->function, launch, given->arguments, work);
}

static CudaError prepare(CudaNode *given, Work *work)
{
    REQUIRE(given, ERROR_INVALID_VALUE);
    *work = work_new(given->kind);
    switch (given->kind) {
    case NODE_KERNEL:
        return prepare_kernel(&given->kernel, work);
    case NODE_COPY:
        TRY(transfer_prepare_copy(&given->copy, work));
        return transfer_check_for_graph(work);
    case NODE_FILL:
        TRY(transfer_prepare_fill(&given->fill, work));
        return transfer_check_for_graph(work);
    case NODE_HOST:
        work->host = given->host;
        return refuse(given->host.function ? SUCCESS : ERROR_INVALID_VALUE);
    case NODE_GRAPH:
        TRY(graph_check_nodes(given->graph, NULL, 0));
        work->graph = graph_clone(given->graph, HANDLE_GRAPH);
        return SUCCESS;
    case NODE_EMPTY:
        return SUCCESS;
    case NODE_WAIT:
    case NODE_RECORD:
        work->event = given->event;
        return refuse(handle_is(given->event, HANDLE_EVENT) ? SUCCESS : ERROR_INVALID_VALUE);
    case NODE_ALLOCATE:
        TRY(pool_prepare_allocating(given->allocation.bytes, work));
        given->allocation.pointer = pointer_to(work->allocation->about.address);
        return SUCCESS;
    case NODE_FREE:
        return pool_prepare_freeing(given->freed, work);
    default:
        call_lack(given->kind == NODE_CONDITIONAL ? "cudaGraphNodeTypeConditional"
                                                  : "cudaExternalSemaphore_t");
    }
}

static CudaError add(GraphNode **node, Graph *graph, GraphNode *const *after, gsize count,
                     CudaNode *given)
{
    Work work;
    TRY(prepare(given, &work));
    return graph_add(graph, after, count, &work, node);
}

/* CUDA 13 put the edges' data before the count, as 12's "_v2" has it, and kept the name. */
CudaError cudaGraphAddNode(GraphNode **node, Graph *graph, GraphNode *const *after, gsize fourth,
                           void *fifth, CudaNode *sixth)
{
    BEGIN_DEVICE_CALL();
    return module_is_from_13() ? add(node, graph, after, address_of(fifth), sixth)
                               : add(node, graph, after, fourth, fifth);
}

CudaError cudaGraphAddNode_v2(GraphNode **node, Graph *graph, GraphNode *const *after,
                              const void *edge_data, gsize count, CudaNode *given)
{
    BEGIN_DEVICE_CALL();
    return add(node, graph, after, count, given);
}

static CudaError check_kind(const GraphNode *node, CudaNodeKind kind, const void *parameters)
{
    REQUIRE(parameters && handle_is(node, HANDLE_NODE) && node->work.kind == kind,
            ERROR_INVALID_VALUE);
    return SUCCESS;
}

CudaError cudaGraphNodeSetParams(GraphNode *node, CudaNode *given)
{
    BEGIN_DEVICE_CALL();
    TRY(check_kind(node, given ? given->kind : NODE_EMPTY, given));
    Work work;
    TRY(prepare(given, &work));
    work.kernel.launch.cooperative = node->work.kernel.launch.cooperative;
    work_clear(&node->work);
    node->work = work;
    return SUCCESS;
}

CudaError cudaGraphExecNodeSetParams(Graph *executable, GraphNode *node, CudaNode *given)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(handle_is(executable, HANDLE_EXECUTABLE), ERROR_INVALID_VALUE);
    TRY(graph_find_copy(executable, node, &node));
    return cudaGraphNodeSetParams(node, given);
}

#define UNWRAP(...) __VA_ARGS__

/* Defines one kind's three calls. `parameters` and `arguments` are in brackets, and `describe`
 * makes a CudaNode of them. */
#define NODE_CALLS(add_call, set_call, executable_call, describe, parameters, arguments)           \
    CudaError add_call(GraphNode **node, Graph *graph, GraphNode *const *after, gsize count,       \
                       UNWRAP parameters)                                                          \
    {                                                                                              \
        BEGIN_DEVICE_CALL();                                                                       \
        CudaNode described;                                                                        \
        TRY(describe(&described, UNWRAP arguments));                                               \
        return add(node, graph, after, count, &described);                                         \
    }                                                                                              \
    CudaError set_call(GraphNode *node, UNWRAP parameters)                                         \
    {                                                                                              \
        BEGIN_DEVICE_CALL();                                                                       \
        CudaNode described;                                                                        \
        TRY(describe(&described, UNWRAP arguments));                                               \
        return cudaGraphNodeSetParams(node, &described);                                           \
    }                                                                                              \
    CudaError executable_call(Graph *executable, GraphNode *node, UNWRAP parameters)               \
    {                                                                                              \
        BEGIN_DEVICE_CALL();                                                                       \
        CudaNode described;                                                                        \
        TRY(describe(&described, UNWRAP arguments));                                               \
        return cudaGraphExecNodeSetParams(executable, node, &described);                           \
    }

static CudaError describe_kernel(CudaNode *node, const CudaKernelNode *given)
{
    REQUIRE(given, ERROR_INVALID_VALUE);
    *node = (CudaNode){.kind = NODE_KERNEL, .kernel = *given};
    return SUCCESS;
}

static CudaError describe_copy(CudaNode *node, const CudaCopy3D *given)
{
    REQUIRE(given, ERROR_INVALID_VALUE);
    *node = (CudaNode){.kind = NODE_COPY, .copy = *given};
    return SUCCESS;
}

static CudaError describe_fill(CudaNode *node, const CudaFill *given)
{
    REQUIRE(given, ERROR_INVALID_VALUE);
    *node = (CudaNode){.kind = NODE_FILL, .fill = *given};
    return SUCCESS;
}

static CudaError describe_host(CudaNode *node, const CudaHostNode *given)
{
    REQUIRE(given, ERROR_INVALID_VALUE);
    *node = (CudaNode){.kind = NODE_HOST, .host = *given};
    return SUCCESS;
}

static CudaError describe_record(CudaNode *node, Event *given)
{
    *node = (CudaNode){.kind = NODE_RECORD, .event = given};
    return SUCCESS;
}

static CudaError describe_wait(CudaNode *node, Event *given)
{
    *node = (CudaNode){.kind = NODE_WAIT, .event = given};
    return SUCCESS;
}

static CudaError describe_row(CudaNode *node, void *to, const void *from, gsize bytes,
                              CudaCopyKind kind)
{
    *node = (CudaNode){.kind = NODE_COPY, .copy = transfer_describe_row(to, from, bytes, kind)};
    return SUCCESS;
}

static CudaError describe_to_symbol(CudaNode *node, const void *symbol, const void *from,
                                    gsize bytes, gsize offset, CudaCopyKind kind)
{
    void *to;
    TRY(transfer_find_symbol(symbol, bytes, offset, kind, COPY_HOST_TO_DEVICE, &to));
    return describe_row(node, to, from, bytes, kind);
}

static CudaError describe_from_symbol(CudaNode *node, void *to, const void *symbol, gsize bytes,
                                      gsize offset, CudaCopyKind kind)
{
    void *from;
    TRY(transfer_find_symbol(symbol, bytes, offset, kind, COPY_DEVICE_TO_HOST, &from));
    return describe_row(node, to, from, bytes, kind);
}

/* clang-format off */
NODE_CALLS(cudaGraphAddKernelNode, cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams,
           describe_kernel, (const CudaKernelNode *given), (given))
NODE_CALLS(cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
           describe_copy, (const CudaCopy3D *given), (given))
NODE_CALLS(cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams, cudaGraphExecMemsetNodeSetParams,
           describe_fill, (const CudaFill *given), (given))
NODE_CALLS(cudaGraphAddHostNode, cudaGraphHostNodeSetParams, cudaGraphExecHostNodeSetParams,
           describe_host, (const CudaHostNode *given), (given))
NODE_CALLS(cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
           cudaGraphExecEventRecordNodeSetEvent, describe_record, (Event *event), (event))
NODE_CALLS(cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
           cudaGraphExecEventWaitNodeSetEvent, describe_wait, (Event *event), (event))
NODE_CALLS(cudaGraphAddMemcpyNode1D, cudaGraphMemcpyNodeSetParams1D,
           cudaGraphExecMemcpyNodeSetParams1D, describe_row,
           (void *to, const void *from, gsize bytes, CudaCopyKind kind), (to, from, bytes, kind))
NODE_CALLS(cudaGraphAddMemcpyNodeToSymbol, cudaGraphMemcpyNodeSetParamsToSymbol,
           cudaGraphExecMemcpyNodeSetParamsToSymbol, describe_to_symbol,
           (const void *symbol, const void *from, gsize bytes, gsize offset, CudaCopyKind kind),
           (symbol, from, bytes, offset, kind))
NODE_CALLS(cudaGraphAddMemcpyNodeFromSymbol, cudaGraphMemcpyNodeSetParamsFromSymbol,
           cudaGraphExecMemcpyNodeSetParamsFromSymbol, describe_from_symbol,
           (void *to, const void *symbol, gsize bytes, gsize offset, CudaCopyKind kind),
           (to, symbol, bytes, offset, kind))

CudaError cudaGraphAddEmptyNode(GraphNode **node, Graph *graph, GraphNode *const *after, gsize count)
/* clang-format on */
{
    BEGIN_DEVICE_CALL();
    return add(node, graph, after, count, &(CudaNode){.kind = NODE_EMPTY});
}

CudaError cudaGraphAddChildGraphNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                     gsize count, Graph *child)
{
    BEGIN_DEVICE_CALL();
    return add(node, graph, after, count, &(CudaNode){.kind = NODE_GRAPH, .graph = child});
}

CudaError cudaGraphExecChildGraphNodeSetParams(Graph *executable, GraphNode *node, Graph *child)
{
    BEGIN_CALL();
    return cudaGraphExecNodeSetParams(executable, node,
                                      &(CudaNode){.kind = NODE_GRAPH, .graph = child});
}

CudaError cudaGraphAddMemAllocNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                   gsize count, CudaAllocationNode *given)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(given, ERROR_INVALID_VALUE);
    CudaNode described = {.kind = NODE_ALLOCATE, .allocation = *given};
    TRY(add(node, graph, after, count, &described));
    given->pointer = described.allocation.pointer;
    return SUCCESS;
}

CudaError cudaGraphAddMemFreeNode(GraphNode **node, Graph *graph, GraphNode *const *after,
                                  gsize count, void *pointer)
{
    BEGIN_DEVICE_CALL();
    return add(node, graph, after, count, &(CudaNode){.kind = NODE_FREE, .freed = pointer});
}

CudaError cudaGraphConditionalHandleCreate(void)
{
    BEGIN_CALL();
    call_lack(__func__);
}

CudaError cudaGraphNodeGetType(GraphNode *node, CudaNodeKind *kind)
{
    BEGIN_CALL();
    REQUIRE(kind && handle_is(node, HANDLE_NODE), ERROR_INVALID_VALUE);
    *kind = node->work.kind;
    return SUCCESS;
}

CudaError cudaGraphKernelNodeGetParams(GraphNode *node, CudaKernelNode *described)
{
    BEGIN_DEVICE_CALL();
    TRY(check_kind(node, NODE_KERNEL, described));
    const KernelWork *work = &node->work.kernel;
    Kernel *kernel;
    TRY(module_find_kernel(work->kernel, &kernel));
    g_free(node->argument_pointers);
    node->argument_pointers = launch_point_at_arguments(work);
    *described = (CudaKernelNode){.function = kernel->host_function,
                                  .grid = work->launch.grid,
                                  .block = work->launch.block,
                                  .shared_bytes = work->launch.shared_bytes,
                                  .arguments = node->argument_pointers};
    return SUCCESS;
}

/* The others only say how soon or how fast to run. */
CudaError cudaGraphKernelNodeSetAttribute(GraphNode *node, CudaLaunchAttributeKind attribute,
                                          const CudaLaunchValue *value)
{
    BEGIN_CALL();
    TRY(check_kind(node, NODE_KERNEL, value));
    if (attribute == LAUNCH_CLUSTER_SIZE)
        call_lack("cudaLaunchAttributeClusterDimension");
    if (attribute == LAUNCH_COOPERATIVE)
        node->work.kernel.launch.cooperative = value->number;
    return SUCCESS;
}

CudaError cudaGraphMemsetNodeGetParams(GraphNode *node, CudaFill *described)
{
    BEGIN_CALL();
    TRY(check_kind(node, NODE_FILL, described));
    const Transfer *fill = &node->work.transfer;
    *described = (CudaFill){.to = pointer_to(fill->to.address),
                            .pitch = fill->to.pitch,
                            .value = fill->value,
                            .element_bytes = fill->element_bytes,
                            .width = fill->extent.x / fill->element_bytes,
                            .height = fill->extent.y};
    return SUCCESS;
}

CudaError cudaGraphHostNodeGetParams(GraphNode *node, CudaHostNode *described)
{
    BEGIN_CALL();
    TRY(check_kind(node, NODE_HOST, described));
    *described = node->work.host;
    return SUCCESS;
}

CudaError cudaGraphChildGraphNodeGetGraph(GraphNode *node, Graph **child)
{
    BEGIN_CALL();
    TRY(check_kind(node, NODE_GRAPH, child));
    *child = node->work.graph;
    return SUCCESS;
}

CudaError cudaGraphMemAllocNodeGetParams(GraphNode *node, CudaAllocationNode *described)
{
    BEGIN_CALL();
    TRY(check_kind(node, NODE_ALLOCATE, described));
    const JournalAllocation *about = &node->work.allocation->about;
    *described = (CudaAllocationNode){.bytes = about->bytes, .pointer = pointer_to(about->address)};
    return SUCCESS;
}
