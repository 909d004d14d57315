/* A capture begins in one stream, spreads to those that wait for its events, and ends in the first
 * once they have all been waited for in turn. */
#include "runtime/capture.h"

#include "runtime/graph.h"
#include "runtime/module.h"

typedef enum { MODE_GLOBAL, MODE_THREAD_LOCAL, MODE_RELAXED } Mode;
typedef enum { STATUS_NONE, STATUS_ACTIVE, STATUS_SPOILT } Status;

#define REPLACE_DEPENDENCIES 1 /* cudaStreamSetCaptureDependencies */

struct Capture {
    guint64 id;
    Mode mode;
    GThread *thread;
    Graph *graph;
    gboolean owns_graph, is_spoilt;
    Stream *origin;
    GPtrArray *streams;
};

static GList *captures;
static _Thread_local Mode thread_mode;

static Capture *find_open(guint64 id)
{
    for (GList *link = captures; link; link = link->next)
        if (((Capture *)link->data)->id == id)
            return link->data;
    return NULL;
}

static void join(Stream *stream, Capture *capture)
{
    stream->capture = capture;
    stream->frontier = g_ptr_array_new();
    g_ptr_array_add(capture->streams, stream);
}

static void extend_frontier(Stream *stream, GraphNode *const *nodes, gsize count)
{
    for (gsize i = 0; i < count; i++)
        if (!g_ptr_array_find(stream->frontier, nodes[i], NULL))
            g_ptr_array_add(stream->frontier, nodes[i]);
}

static void close_capture(Capture *capture, gboolean keeps_graph)
{
    for (guint i = 0; i < capture->streams->len; i++) {
        Stream *stream = capture->streams->pdata[i];
        stream->capture = NULL;
        g_clear_pointer(&stream->frontier, g_ptr_array_unref);
    }
    if (capture->owns_graph && !keeps_graph)
        graph_free(capture->graph);
    captures = g_list_remove(captures, capture);
    g_ptr_array_unref(capture->streams);
    g_free(capture);
}

void capture_leave(Stream *stream)
{
    if (stream->capture && stream->capture->origin == stream)
        close_capture(stream->capture, FALSE);
    if (stream->capture)
        g_ptr_array_remove(g_steal_pointer(&stream->capture)->streams, stream);
    g_clear_pointer(&stream->frontier, g_ptr_array_unref);
}

CudaError capture_spoil(Capture *capture, CudaError error)
{
    capture->is_spoilt = TRUE;
    return refuse(error);
}

CudaError capture_add(Stream *stream, const Work *work)
{
    REQUIRE(!stream->capture->is_spoilt, ERROR_CAPTURE_INVALIDATED);
    Work copy = work_copy(work);
    GraphNode *node;
    TRY(graph_add(stream->capture->graph, (GraphNode **)stream->frontier->pdata,
                  stream->frontier->len, &copy, &node));
    g_ptr_array_set_size(stream->frontier, 0);
    g_ptr_array_add(stream->frontier, node);
    return SUCCESS;
}

CapturePoint capture_get_point(const Stream *stream)
{
    return (CapturePoint){.capture_id = stream->capture->id,
                          .frontier = g_ptr_array_copy(stream->frontier, NULL, NULL)};
}

gboolean capture_point_is_open(const CapturePoint *point)
{
    return find_open(point->capture_id) != NULL;
}

CudaError capture_wait(Stream *stream, const CapturePoint *point)
{
    Capture *capture = find_open(point->capture_id);
    if (!capture)
        return SUCCESS;
    if (stream_is_legacy(stream))
        return capture_spoil(capture, ERROR_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != capture)
        return capture_spoil(capture, ERROR_CAPTURE_MERGE);
    if (!stream->capture)
        join(stream, capture);
    extend_frontier(stream, (GraphNode **)point->frontier->pdata, point->frontier->len);
    return SUCCESS;
}

CudaError capture_check_legacy_stream(void)
{
    for (GList *link = captures; link; link = link->next) {
        Capture *capture = link->data;
        if (!(capture->origin->flags & STREAM_NON_BLOCKING))
            return capture_spoil(capture, ERROR_CAPTURE_IMPLICIT);
    }
    return SUCCESS;
}

CudaError capture_check_unsafe_call(void)
{
    for (GList *link = captures; link && thread_mode != MODE_RELAXED; link = link->next) {
        Capture *capture = link->data;
        if (capture->thread == g_thread_self()
                ? capture->mode != MODE_RELAXED
                : capture->mode == MODE_GLOBAL && thread_mode == MODE_GLOBAL)
            return capture_spoil(capture, ERROR_CAPTURE_UNSUPPORTED);
    }
    return SUCCESS;
}

CudaError capture_check_device_wait(void)
{
    return captures ? capture_spoil(captures->data, ERROR_CAPTURE_UNSUPPORTED) : SUCCESS;
}

static CudaError begin(Stream *stream, Graph *graph, Mode mode)
{
    static guint64 begun;
    REQUIRE((guint)mode <= MODE_RELAXED, ERROR_INVALID_VALUE);
    REQUIRE(!stream_is_legacy(stream), ERROR_CAPTURE_UNSUPPORTED);
    REQUIRE(!stream->capture, ERROR_ILLEGAL_STATE);
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){
        .id = ++begun,
        .mode = mode,
        .thread = g_thread_self(),
        .graph = graph ? graph : graph_new(HANDLE_GRAPH),
        .owns_graph = !graph,
        .origin = stream,
        .streams = g_ptr_array_new(),
    };
    captures = g_list_append(captures, capture);
    join(stream, capture);
    return SUCCESS;
}

CudaError cudaStreamBeginCapture(Stream *stream, Mode mode)
{
    BEGIN_DEVICE_CALL();
    TRY(stream_find(&stream));
    return begin(stream, NULL, mode);
}

/* A program can ask for per-thread streams in its source, where Lockstep's settings miss it. */
CudaError cudaStreamBeginCapture_ptsz(Stream *stream, Mode mode)
{
    BEGIN_CALL();
    stream_default_to_per_thread();
    return cudaStreamBeginCapture(stream, mode);
}

CudaError cudaStreamBeginCaptureToGraph(Stream *stream, Graph *graph, GraphNode *const *after,
                                        const void *edge_data, gsize count, Mode mode)
{
    BEGIN_DEVICE_CALL();
    TRY(stream_find(&stream));
    TRY(graph_check_nodes(graph, after, count));
    TRY(begin(stream, graph, mode));
    extend_frontier(stream, after, count);
    return SUCCESS;
}

/* Whether the origin has waited for all that the other streams did. */
static gboolean is_joined(const Capture *capture)
{
    g_autoptr(GHashTable) followed = graph_find_ancestors(capture->origin->frontier);
    for (guint i = 0; i < capture->streams->len; i++) {
        const GPtrArray *frontier = ((Stream *)capture->streams->pdata[i])->frontier;
        for (guint j = 0; j < frontier->len; j++)
            if (!g_hash_table_contains(followed, frontier->pdata[j]))
                return FALSE;
    }
    return TRUE;
}

CudaError cudaStreamEndCapture(Stream *stream, Graph **graph)
{
    BEGIN_DEVICE_CALL();
    TRY(stream_find(&stream));
    Capture *capture = stream->capture;
    REQUIRE(capture, ERROR_ILLEGAL_STATE);
    if (capture->origin != stream)
        return capture_spoil(capture, ERROR_CAPTURE_UNMATCHED);
    CudaError error = capture->is_spoilt   ? ERROR_CAPTURE_INVALIDATED
                      : is_joined(capture) ? SUCCESS
                                           : ERROR_CAPTURE_UNJOINED;
    if (graph)
        *graph = error ? NULL : capture->graph;
    close_capture(capture, graph && !error);
    return refuse(error);
}

/* CUDA 13 has dropped the "_v3". */
CudaError cudaStreamGetCaptureInfo_v3(Stream *stream, Status *status, guint64 *id, Graph **graph,
                                      GraphNode ***frontier, const void **edge_data, gsize *count)
{
    BEGIN_CALL();
    REQUIRE(status, ERROR_INVALID_VALUE);
    TRY(stream_find(&stream));
    const Capture *capture = stream->capture;
    *status = !capture ? STATUS_NONE : capture->is_spoilt ? STATUS_SPOILT : STATUS_ACTIVE;
    if (id)
        *id = capture ? capture->id : 0;
    if (graph)
        *graph = capture ? capture->graph : NULL;
    if (frontier)
        *frontier = capture ? (GraphNode **)stream->frontier->pdata : NULL;
    if (edge_data)
        *edge_data = NULL;
    if (count)
        *count = capture ? stream->frontier->len : 0;
    return SUCCESS;
}

CudaError cudaStreamGetCaptureInfo_v2(Stream *stream, Status *status, guint64 *id, Graph **graph,
                                      GraphNode ***frontier, gsize *count)
{
    return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, frontier, NULL, count);
}

CudaError cudaStreamIsCapturing(Stream *stream, Status *status)
{
    BEGIN_CALL();
    return cudaStreamGetCaptureInfo_v2(stream, status, NULL, NULL, NULL, NULL);
}

CudaError cudaStreamUpdateCaptureDependencies_v2(Stream *stream, GraphNode *const *nodes,
                                                 const void *edge_data, gsize count, guint flags)
{
    BEGIN_CALL();
    TRY(stream_find(&stream));
    REQUIRE(stream->capture, ERROR_ILLEGAL_STATE);
    TRY(graph_check_nodes(stream->capture->graph, nodes, count));
    g_autofree GraphNode **given =
        g_memdup2(nodes, count * sizeof *nodes); /* may be the frontier */
    if (flags == REPLACE_DEPENDENCIES)
        g_ptr_array_set_size(stream->frontier, 0);
    extend_frontier(stream, given, count);
    return SUCCESS;
}

/* CUDA 13 put the edges' data among the parameters, and kept the name. */
CudaError cudaStreamUpdateCaptureDependencies(Stream *stream, GraphNode *const *nodes, gsize third,
                                              gsize fourth, guint fifth)
{
    BEGIN_CALL();
    gboolean is_13 = module_is_from_13();
    return cudaStreamUpdateCaptureDependencies_v2(stream, nodes, NULL, is_13 ? fourth : third,
                                                  is_13 ? fifth : fourth);
}

CudaError cudaThreadExchangeStreamCaptureMode(Mode *mode)
{
    BEGIN_CALL();
    REQUIRE(mode && (guint)*mode <= MODE_RELAXED, ERROR_INVALID_VALUE);
    Mode before = thread_mode;
    thread_mode = *mode;
    *mode = before;
    return SUCCESS;
}
