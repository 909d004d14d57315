/* A graph of work. An executable graph is a copy of one, whose nodes remember their originals.
 * Within a call. */
#pragma once

#include "runtime/work.h"

struct GraphNode {
    Graph *graph;
    Work work;
    GPtrArray *after; /* the nodes that it waits for */
    guint64 id, original_id;
    gboolean is_disabled;
    Past past;                /* in its latest run, with itself */
    void **argument_pointers; /* as last handed to the program */
};

struct Graph {
    GPtrArray *nodes; /* in the order they were added */
    GPtrArray *order; /* in which to run them; NULL until it is needed */
    guint64 flags;
    Past past; /* its latest run, which the next follows in whatever stream */
};

/* `kind` is HANDLE_GRAPH or HANDLE_EXECUTABLE. */
Graph *graph_new(HandleKind kind);
Graph *graph_clone(const Graph *graph, HandleKind kind);
void graph_free(Graph *graph);

/* Refuses unless it is a graph, and these are its nodes. */
CudaError graph_check_nodes(const Graph *graph, GraphNode *const *nodes, gsize count);

/* Takes the work over, whatever happens. */
CudaError graph_add(Graph *graph, GraphNode *const *after, gsize count, Work *work,
                    GraphNode **added);

/* The copy that a graph has of a node of the one that it was cloned from. */
CudaError graph_find_copy(const Graph *clone, const GraphNode *original, GraphNode **copy);

/* A set of these nodes and all that they wait for, however indirectly. */
GHashTable *graph_find_ancestors(const GPtrArray *nodes);

/* Settles `order`: of the nodes that are ready, the first added. FALSE if they wait in a circle. */
gboolean graph_sort(Graph *graph);

CudaError graph_run(Graph *graph, guint stream, Past *past);
