/* Graphs as a structure, and the calls that make, copy, wire and list them. */
#include "runtime/graph.h"

#include "runtime/host/order.h"
#include "runtime/module.h"

#define EDGE_DATA_BYTES 8 /* a cudaGraphEdgeData; zeros mean an ordinary edge */

static void node_free(gpointer data)
{
    GraphNode *node = data;
    handle_remove(node);
    work_clear(&node->work);
    g_ptr_array_unref(node->after);
    g_free(node->argument_pointers);
    g_free(node);
}

static GraphNode *node_new(Graph *graph, Work work)
{
    static guint64 made;
    GraphNode *node = g_new(GraphNode, 1);
    *node = (GraphNode){.graph = graph, .work = work, .after = g_ptr_array_new(), .id = ++made};
    g_ptr_array_add(graph->nodes, node);
    g_clear_pointer(&graph->order, g_ptr_array_unref);
    return handle_add(node, HANDLE_NODE);
}

Graph *graph_new(HandleKind kind)
{
    Graph *graph = g_new0(Graph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(node_free);
    return handle_add(graph, kind);
}

Graph *graph_clone(const Graph *graph, HandleKind kind)
{
    Graph *clone = graph_new(kind);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < graph->nodes->len; i++) {
        GraphNode *node = graph->nodes->pdata[i], *copy = node_new(clone, work_copy(&node->work));
        copy->original_id = node->id;
        g_hash_table_insert(copies, node, copy);
    }
    for (guint i = 0; i < graph->nodes->len; i++) {
        const GraphNode *node = graph->nodes->pdata[i], *copy = clone->nodes->pdata[i];
        for (guint j = 0; j < node->after->len; j++)
            g_ptr_array_add(copy->after, g_hash_table_lookup(copies, node->after->pdata[j]));
    }
    return clone;
}

void graph_free(Graph *graph)
{
    handle_remove(graph);
    g_clear_pointer(&graph->order, g_ptr_array_unref);
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

CudaError graph_check_nodes(const Graph *graph, GraphNode *const *nodes, gsize count)
{
    REQUIRE(handle_is(graph, HANDLE_GRAPH) && (nodes || count == 0), ERROR_INVALID_VALUE);
    for (gsize i = 0; i < count; i++)
        REQUIRE(handle_is(nodes[i], HANDLE_NODE) && nodes[i]->graph == graph, ERROR_INVALID_VALUE);
    return SUCCESS;
}

CudaError graph_add(Graph *graph, GraphNode *const *after, gsize count, Work *work,
                    GraphNode **added)
{
    CudaError error = added ? graph_check_nodes(graph, after, count) : refuse(ERROR_INVALID_VALUE);
    if (error != SUCCESS) {
        work_clear(work);
        return error;
    }
    GraphNode *node = node_new(graph, *work);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(node->after, after[i]);
    *added = node; /* last, since it may be one of `after` */
    return SUCCESS;
}

CudaError graph_find_copy(const Graph *clone, const GraphNode *original, GraphNode **copy)
{
    REQUIRE(handle_is(original, HANDLE_NODE), ERROR_INVALID_VALUE);
    for (guint i = 0; i < clone->nodes->len; i++) {
        *copy = clone->nodes->pdata[i];
        if ((*copy)->original_id == original->id)
            return SUCCESS;
    }
    return refuse(ERROR_INVALID_VALUE);
}

GHashTable *graph_find_ancestors(const GPtrArray *nodes)
{
    GHashTable *found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) to_visit = g_ptr_array_copy((GPtrArray *)nodes, NULL, NULL);
    while (to_visit->len > 0) {
        GraphNode *node = g_ptr_array_steal_index(to_visit, to_visit->len - 1);
        if (g_hash_table_add(found, node))
            g_ptr_array_extend(to_visit, node->after, NULL, NULL);
    }
    return found;
}

static gboolean is_ready(const GraphNode *node, GHashTable *placed)
{
    for (guint i = 0; i < node->after->len; i++)
        if (!g_hash_table_contains(placed, node->after->pdata[i]))
            return FALSE;
    return !g_hash_table_contains(placed, node);
}

gboolean graph_sort(Graph *graph)
{
    if (graph->order)
        return TRUE;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_autoptr(GHashTable) placed = g_hash_table_new(NULL, NULL);
    while (order->len < graph->nodes->len) {
        guint before = order->len;
        for (guint i = 0; i < graph->nodes->len; i++)
            if (is_ready(graph->nodes->pdata[i], placed)) {
                g_hash_table_add(placed, graph->nodes->pdata[i]);
                g_ptr_array_add(order, graph->nodes->pdata[i]);
            }
        if (order->len == before)
            return FALSE;
    }
    graph->order = g_steal_pointer(&order);
    return TRUE;
}

CudaError graph_run(Graph *graph, guint stream, Past *past)
{
    REQUIRE(graph_sort(graph), ERROR_INVALID_VALUE);
    order_join(past, &graph->past);
    for (guint i = 0; i < graph->order->len; i++) {
        GraphNode *node = graph->order->pdata[i];
        node->past = *past;
        for (guint j = 0; j < node->after->len; j++)
            order_join(&node->past, &((GraphNode *)node->after->pdata[j])->past);
        if (!node->is_disabled)
            TRY(work_perform(&node->work, stream, &node->past));
        order_join(&graph->past, &node->past);
    }
    order_join(past, &graph->past);
    return SUCCESS;
}

CudaError cudaGraphCreate(Graph **graph, guint flags)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(graph && flags == 0, ERROR_INVALID_VALUE);
    *graph = graph_new(HANDLE_GRAPH);
    return SUCCESS;
}

CudaError cudaGraphDestroy(Graph *graph)
{
    BEGIN_CALL();
    TRY(graph_check_nodes(graph, NULL, 0));
    graph_free(graph);
    return SUCCESS;
}

CudaError cudaGraphClone(Graph **clone, Graph *graph)
{
    BEGIN_DEVICE_CALL();
    REQUIRE(clone && handle_is(graph, HANDLE_GRAPH), ERROR_INVALID_VALUE);
    *clone = graph_clone(graph, HANDLE_GRAPH);
    return SUCCESS;
}

CudaError cudaGraphNodeFindInClone(GraphNode **copy, GraphNode *original, Graph *clone)
{
    BEGIN_CALL();
    REQUIRE(copy && handle_is(clone, HANDLE_GRAPH), ERROR_INVALID_VALUE);
    return graph_find_copy(clone, original, copy);
}

CudaError cudaGraphDestroyNode(GraphNode *node)
{
    BEGIN_CALL();
    REQUIRE(handle_is(node, HANDLE_NODE), ERROR_INVALID_VALUE);
    Graph *graph = node->graph;
    for (guint i = 0; i < graph->nodes->len; i++)
        g_ptr_array_remove(((GraphNode *)graph->nodes->pdata[i])->after, node);
    g_clear_pointer(&graph->order, g_ptr_array_unref);
    g_ptr_array_remove(graph->nodes, node);
    return SUCCESS;
}

static CudaError rewire(Graph *graph, GraphNode *const *from, GraphNode *const *to, gsize count,
                        gboolean adds)
{
    TRY(graph_check_nodes(graph, from, count));
    TRY(graph_check_nodes(graph, to, count));
    g_clear_pointer(&graph->order, g_ptr_array_unref);
    for (gsize i = 0; i < count; i++) {
        REQUIRE(g_ptr_array_find(to[i]->after, from[i], NULL) != adds, ERROR_INVALID_VALUE);
        if (adds)
            g_ptr_array_add(to[i]->after, from[i]);
        else
            g_ptr_array_remove(to[i]->after, from[i]);
    }
    return SUCCESS;
}

/* With no room given, says how many there are; else fills the room, and says how many it used. */
static CudaError list(const GPtrArray *nodes, GraphNode **room, void *edge_data, gsize *count)
{
    REQUIRE(count, ERROR_INVALID_VALUE);
    for (gsize i = 0; room && i < *count; i++)
        room[i] = i < nodes->len ? nodes->pdata[i] : NULL;
    if (room && edge_data)
        memset(edge_data, 0, *count * EDGE_DATA_BYTES);
    *count = room ? MIN(*count, nodes->len) : nodes->len;
    return SUCCESS;
}

CudaError cudaGraphGetNodes(Graph *graph, GraphNode **nodes, gsize *count)
{
    BEGIN_CALL();
    TRY(graph_check_nodes(graph, NULL, 0));
    return list(graph->nodes, nodes, NULL, count);
}

/* Those that wait for `node`, or for nothing if it is NULL. */
static GPtrArray *find_followers(const Graph *graph, const GraphNode *node)
{
    GPtrArray *followers = g_ptr_array_new();
    for (guint i = 0; i < graph->nodes->len; i++) {
        GraphNode *other = graph->nodes->pdata[i];
        if (node ? g_ptr_array_find(other->after, node, NULL) : other->after->len == 0)
            g_ptr_array_add(followers, other);
    }
    return followers;
}

CudaError cudaGraphGetRootNodes(Graph *graph, GraphNode **nodes, gsize *count)
{
    BEGIN_CALL();
    TRY(graph_check_nodes(graph, NULL, 0));
    g_autoptr(GPtrArray) roots = find_followers(graph, NULL);
    return list(roots, nodes, NULL, count);
}

/* CUDA 13 gave each of the rest the parameters of 12's "_v2", which has the edges' data before the
 * count, and kept the plain name. */

CudaError cudaGraphAddDependencies_v2(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                      const void *edge_data, gsize count)
{
    BEGIN_CALL();
    return rewire(graph, from, to, count, TRUE);
}

CudaError cudaGraphAddDependencies(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                   gsize count_in_12, gsize count_in_13)
{
    BEGIN_CALL();
    return rewire(graph, from, to, module_is_from_13() ? count_in_13 : count_in_12, TRUE);
}

CudaError cudaGraphRemoveDependencies_v2(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                         const void *edge_data, gsize count)
{
    BEGIN_CALL();
    return rewire(graph, from, to, count, FALSE);
}

CudaError cudaGraphRemoveDependencies(Graph *graph, GraphNode *const *from, GraphNode *const *to,
                                      gsize count_in_12, gsize count_in_13)
{
    BEGIN_CALL();
    return rewire(graph, from, to, module_is_from_13() ? count_in_13 : count_in_12, FALSE);
}

CudaError cudaGraphGetEdges_v2(Graph *graph, GraphNode **from, GraphNode **to, void *edge_data,
                               gsize *count)
{
    BEGIN_CALL();
    TRY(graph_check_nodes(graph, NULL, 0));
    REQUIRE(count && !from == !to, ERROR_INVALID_VALUE);
    g_autoptr(GPtrArray) starts = g_ptr_array_new(), ends = g_ptr_array_new();
    for (guint i = 0; i < graph->nodes->len; i++) {
        GraphNode *node = graph->nodes->pdata[i];
        g_ptr_array_extend(starts, node->after, NULL, NULL);
        while (ends->len < starts->len)
            g_ptr_array_add(ends, node);
    }
    gsize room = *count;
    TRY(list(starts, from, edge_data, &room));
    return list(ends, to, NULL, count);
}

CudaError cudaGraphGetEdges(Graph *graph, GraphNode **from, GraphNode **to, void *fourth,
                            gsize *fifth)
{
    return module_is_from_13() ? cudaGraphGetEdges_v2(graph, from, to, fourth, fifth)
                               : cudaGraphGetEdges_v2(graph, from, to, NULL, fourth);
}

CudaError cudaGraphNodeGetDependencies_v2(GraphNode *node, GraphNode **nodes, void *edge_data,
                                          gsize *count)
{
    BEGIN_CALL();
    REQUIRE(handle_is(node, HANDLE_NODE), ERROR_INVALID_VALUE);
    return list(node->after, nodes, edge_data, count);
}

CudaError cudaGraphNodeGetDependencies(GraphNode *node, GraphNode **nodes, void *third,
                                       gsize *fourth)
{
    return module_is_from_13() ? cudaGraphNodeGetDependencies_v2(node, nodes, third, fourth)
                               : cudaGraphNodeGetDependencies_v2(node, nodes, NULL, third);
}

CudaError cudaGraphNodeGetDependentNodes_v2(GraphNode *node, GraphNode **nodes, void *edge_data,
                                            gsize *count)
{
    BEGIN_CALL();
    REQUIRE(handle_is(node, HANDLE_NODE), ERROR_INVALID_VALUE);
    g_autoptr(GPtrArray) followers = find_followers(node->graph, node);
    return list(followers, nodes, edge_data, count);
}

CudaError cudaGraphNodeGetDependentNodes(GraphNode *node, GraphNode **nodes, void *third,
                                         gsize *fourth)
{
    return module_is_from_13() ? cudaGraphNodeGetDependentNodes_v2(node, nodes, third, fourth)
                               : cudaGraphNodeGetDependentNodes_v2(node, nodes, NULL, third);
}
