/* Turns the events of a trace into findings: stray accesses, races and barriers. */
#include "matrix/diagnosis/findings.h"

#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* An event, with the words that every sentence about it needs. */
typedef struct {
    const KernelSubject *subject;
    const Examination *examination;
    const TraceEvent *event;
    const TraceArray *array;
    gboolean wrong;
    char *element, *thread, *other;
} Scene;

static char *element_text(const TraceArray *array, gint64 index, gboolean in_bounds)
{
    gint64 row = (gint64)array->row_length;
    return row > 1 && in_bounds ? g_strdup_printf("%s[%" G_GINT64_FORMAT "][%" G_GINT64_FORMAT "]",
                                                  array->name, index / row, index % row)
                                : g_strdup_printf("%s[%" G_GINT64_FORMAT "]", array->name, index);
}

static char *bounds_advice(const Scene *scene)
{
    if (scene->array->is_dynamic)
        return g_strdup_printf(_("The launch gives %zu bytes of dynamic shared memory. Pass the "
                                 "size in bytes as the third value between <<< and >>>."),
                               (gsize)scene->array->bytes);
    if (scene->array->is_shared)
        return g_strdup(_("Make the block the size of the tile, or correct the index."));
    guint64 rows, columns;
    const Trial *trial = scene->examination->traced;
    tiling_reach(&scene->subject->tiling, trial->shape, trial->launch.grid, &rows, &columns);
    gboolean overhangs = rows > trial->shape.m || columns > trial->shape.n;
    if (scene->subject->program->has_shared)
        return g_strdup(_("Check the index, and guard each load and store against the matrix’s "
                          "edge. Put zeros in the part of a tile that hangs over it."));
    return g_strdup(overhangs ? _("Check the index, and let threads outside C skip their work: "
                                  "if (row < M && col < N).")
                              : _("Check the index and its loop’s limit: A is [row * K + k], B is "
                                  "[k * N + col] and C is [row * N + col]."));
}

static Finding out_of_bounds(const Scene *scene)
{
    gboolean writes = scene->event->kind == TRACE_WRITE_OUTSIDE, before = scene->event->index < 0;
    const char *title = writes ? (before ? _("threads write before the start of %s")
                                         : _("threads write past the end of %s"))
                               : (before ? _("threads read before the start of %s")
                                         : _("threads read past the end of %s"));
    guint64 elements = scene->array->bytes / scene->array->element_bytes;
    g_autofree char *size = text_count(elements);
    GString *detail = g_string_new(NULL);
    g_string_printf(detail,
                    /* Translators: a thread, an element such as A[9], the array and its length. */
                    ngettext("The first is %s, at %s; %s has %s element.",
                             "The first is %s, at %s; %s has %s elements.", elements),
                    scene->thread, scene->element, scene->array->name, size);
    if (!scene->examination->shown->result->fault)
        g_string_append_printf(detail, " %s", _("CUDA may raise no error for this."));
    return (Finding){
        .kind = writes ? FINDING_OUT_OF_BOUNDS_WRITE : FINDING_OUT_OF_BOUNDS_READ,
        .severity = SEVERITY_FAULT,
        .title = g_strdup_printf(title, scene->array->name),
        .detail = g_string_free(detail, FALSE),
        .fix = bounds_advice(scene),
    };
}

static Finding write_to_input(const Scene *scene)
{
    return (Finding){
        .kind = FINDING_INPUT_OVERWRITTEN,
        .severity = scene->wrong ? SEVERITY_FAULT : SEVERITY_WARNING,
        .title = g_strdup_printf(_("the kernel writes to its input %s"), scene->array->name),
        .detail = g_strdup_printf(_("The first is %s, at %s."), scene->thread, scene->element),
        .fix = g_strdup(
            _("Store only to C. If this parameter is the output, say so in the arguments.")),
    };
}

static Finding unset_shared(const Scene *scene)
{
    return (Finding){
        .kind = FINDING_SHARED_READ_BEFORE_WRITE,
        .severity = SEVERITY_FAULT,
        .title = g_strdup_printf(_("shared array %s is read where nothing was stored"),
                                 scene->array->name),
        .detail = g_strdup_printf(
            _("The first is %s, at %s. On a card it gets whatever an earlier block left."),
            scene->thread, scene->element),
        .fix = g_strdup(
            _("Have every thread store its part of the tile, with zero where it lies outside "
              "the matrix, and make the block the size of the tile.")),
    };
}

static Finding race(const Scene *scene)
{
    const TraceEvent *event = scene->event;
    const char *what =
        event->kind == TRACE_READ_AFTER_WRITE
            ? _("%s is read by %s, and written on line %u by %s, with no barrier between them.")
        : event->kind == TRACE_WRITE_AFTER_READ
            ? _("%s is written by %s, and read on line %u by %s, with no barrier between them.")
            : _("%s is written by %s, and also on line %u by %s.");
    g_autofree char *detail =
        g_strdup_printf(what, scene->element, scene->thread, event->other.line, scene->other);
    if (!scene->array->is_shared)
        return (Finding){
            .kind = FINDING_RACE,
            .severity = SEVERITY_FAULT,
            .title = g_strdup_printf(_("threads overwrite each other in %s"), scene->array->name),
            .detail = g_steal_pointer(&detail),
            .fix = g_strdup(_("Give each entry to one thread: check the index and the bounds "
                              "check. Threads that share an entry need atomicAdd.")),
        };
    gboolean both_write = event->kind == TRACE_WRITE_AFTER_WRITE;
    return (Finding){
        .kind = FINDING_RACE,
        .severity = SEVERITY_FAULT,
        .title = g_strdup_printf(
            both_write ? _("threads race to write shared array %s")
                       : _("a barrier is missing, so threads race on shared array %s"),
            scene->array->name),
        .detail = g_strconcat(detail, " ", _("A card may often get it right, by luck."), NULL),
        .fix = g_strdup(
            both_write
                ? _("Give each element to one thread, or put __syncthreads() between the writes.")
                : _("Call __syncthreads() after the tile is stored, and again after it "
                    "is used, before the next one overwrites it.")),
    };
}

static Finding same_value_twice(const Scene *scene)
{
    return (Finding){
        .kind = FINDING_DUPLICATE_WRITE,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(_("several threads write the same value to one place in %s"),
                                 scene->array->name),
        .detail =
            g_strdup_printf(_("%s is written by %s, and also on line %u by %s."), scene->element,
                            scene->thread, scene->event->other.line, scene->other),
        .fix = g_strdup(
            _("It does no harm while the values agree, but one thread could do the work.")),
    };
}

static Finding warp_in_step(const Scene *scene)
{
    return (Finding){
        .kind = FINDING_WARP_SYNCHRONOUS,
        .severity = SEVERITY_WARNING,
        .title = g_strdup(_("the kernel counts on a warp moving in step")),
        .detail =
            g_strdup_printf(_("%s passes between %s and %s with only volatile to order them. Cards "
                              "since Volta do not promise that."),
                            scene->element, scene->other, scene->thread),
        .fix = g_strdup(_("Put __syncwarp() between the steps, or use __shfl_down_sync.")),
    };
}

static Finding barrier(const Scene *scene)
{
    const TraceEvent *event = scene->event;
    gboolean split = event->kind == TRACE_BARRIER_SPLIT;
    /* A card does not wait for threads that have returned, so that alone does no harm. */
    gboolean is_fault = split || scene->wrong || !scene->subject->program->has_return;
    return (Finding){
        .kind = FINDING_DIVERGENT_BARRIER,
        .severity = is_fault ? SEVERITY_FAULT : SEVERITY_WARNING,
        .title = g_strdup(_("not all threads reach this barrier")),
        .detail = split
                      ? g_strdup_printf(_("While %s waits here, %s waits at the one on line %u."),
                                        scene->thread, scene->other, event->other.line)
                      : g_strdup_printf(_("While %s waits here, %s has ended without reaching it."),
                                        scene->thread, scene->other),
        .fix = g_strdup(
            _("Keep __syncthreads() out of branches and ahead of any return. A thread outside "
              "C still has its part of the tile to load: guard only its loads and its store.")),
    };
}

static gboolean has_shared_race(const KernelTrace *trace, guint array)
{
    for (const TraceEvent *each = trace->events; each < trace->events + trace->event_count; each++)
        if (each->array == array && each->kind >= TRACE_WRITE_AFTER_WRITE &&
            each->kind <= TRACE_WRITE_AFTER_READ)
            return TRUE;
    return FALSE;
}

static gboolean shows_poison(const Scene *scene)
{
    const Trial *traced = scene->examination->traced;
    for (gsize i = 0; i < table_count(traced->c); i++)
        if (isnan(table_at(traced->c, i)) && !traced->untouched[i])
            return TRUE;
    return scalar_is_whole(binding_type(&scene->subject->binding, ROLE_C));
}

/* Threads outside C may harmlessly sum what nobody stored, and a race explains it better. */
static gboolean is_worth_telling(const Scene *scene, const KernelTrace *trace)
{
    if (scene->event->kind == TRACE_READ_UNWRITTEN)
        return scene->array->is_shared && scene->wrong && shows_poison(scene) &&
               !has_shared_race(trace, scene->event->array);
    if (scene->event->kind == TRACE_SAME_VALUE_TWICE)
        return !has_shared_race(trace, scene->event->array);
    return TRUE;
}

static void add_events(GPtrArray *findings, Scene scene, const KernelTrace *trace)
{
    static const struct {
        TraceEventKind kind;
        Finding (*describe)(const Scene *scene);
    } most_telling_first[] = {
        {.kind = TRACE_BARRIER_SPLIT, .describe = barrier},
        {.kind = TRACE_BARRIER_LEFT, .describe = barrier},
        {.kind = TRACE_WRITE_OUTSIDE, .describe = out_of_bounds},
        {.kind = TRACE_READ_OUTSIDE, .describe = out_of_bounds},
        {.kind = TRACE_WRITE_TO_INPUT, .describe = write_to_input},
        {.kind = TRACE_READ_AFTER_WRITE, .describe = race},
        {.kind = TRACE_WRITE_AFTER_READ, .describe = race},
        {.kind = TRACE_WRITE_AFTER_WRITE, .describe = race},
        {.kind = TRACE_READ_UNWRITTEN, .describe = unset_shared},
        {.kind = TRACE_SAME_VALUE_TWICE, .describe = same_value_twice},
        {.kind = TRACE_WARP_IN_STEP, .describe = warp_in_step},
    };
    gboolean raced[TRACE_MAX_ARRAYS] = {0}, in_step = FALSE;
    for (gsize rank = 0; rank < G_N_ELEMENTS(most_telling_first); rank++)
        for (const TraceEvent *each = trace->events; each < trace->events + trace->event_count;
             each++) {
            scene.event = each;
            scene.array = &trace->arrays[each->array];
            Finding (*describe)(const Scene *) = most_telling_first[rank].describe;
            gboolean *told = describe == race           ? &raced[each->array]
                             : describe == warp_in_step ? &in_step
                                                        : NULL;
            if (each->kind != most_telling_first[rank].kind || (told && *told) ||
                !is_worth_telling(&scene, trace))
                continue;
            if (told)
                *told = TRUE;
            g_autofree char *element =
                element_text(scene.array, each->index, describe != out_of_bounds);
            g_autofree char *thread = thread_text(&each->place), *other = thread_text(&each->other);
            scene.element = element;
            scene.thread = thread;
            scene.other = other;
            Finding finding = describe(&scene);
            finding.line = each->place.line;
            finding.has_thread = TRUE;
            finding.block = each->place.block;
            finding.thread = each->place.thread;
            if (each->other.line)
                finding_add_place(&finding, NULL, each->other.line, NULL);
            finding.array = describe == barrier ? NULL : g_strdup(scene.array->name);
            finding.index = each->index;
            findings_add(findings, finding);
        }
}

static void add_shared_total(GPtrArray *findings, const KernelTrace *trace)
{
    gsize bytes = 0;
    for (guint i = 0; i < trace->array_count; i++)
        bytes +=
            trace->arrays[i].is_shared && !trace->arrays[i].is_dynamic ? trace->arrays[i].bytes : 0;
    if (bytes > USUAL_SHARED_BYTES)
        findings_add(findings,
                     (Finding){
                         .kind = FINDING_TOO_MUCH_SHARED,
                         .severity = SEVERITY_FAULT,
                         .title = g_strdup(_("the shared arrays are too large for a card")),
                         .detail = g_strdup_printf(_("They take %zu bytes, and nvcc allows %zu."),
                                                   bytes, USUAL_SHARED_BYTES),
                         .fix = g_strdup(_("Use smaller tiles, or dynamic shared memory.")),
                     });
}

/* What the trace did not see may still have left its mark round a buffer. */
static void add_overruns(GPtrArray *findings, const KernelSubject *subject,
                         const SandboxResult *result)
{
    for (ParameterRole role = ROLE_A;
         role <= ROLE_ZEROS && !findings_have(findings, FINDING_OUT_OF_BOUNDS_WRITE); role++) {
        if (!result->overran[role] || binding_find(&subject->binding, role) < 0)
            continue;
        const char *name = subject->program->parameters[binding_find(&subject->binding, role)].name;
        findings_add(
            findings,
            (Finding){
                .kind = FINDING_OUT_OF_BOUNDS_WRITE,
                .severity = SEVERITY_FAULT,
                .title = g_strdup_printf(_("threads write outside %s"), name),
                .detail = g_strdup_printf(
                    _("Element %lld was changed. CUDA may raise no error for this."),
                    (long long)result->overrun_index[role]),
                .fix = g_strdup(_("Check the index, and guard the store against C’s edge.")),
                .array = g_strdup(name),
                .index = result->overrun_index[role],
            });
    }
}

static void add_needs_zero(GPtrArray *findings, const KernelTrace *trace)
{
    const TraceEvent *read = trace ? trace_find(trace, TRACE_READ_UNWRITTEN, FALSE) : NULL;
    findings_add(
        findings,
        (Finding){
            .kind = FINDING_OUTPUT_READ_BEFORE_WRITE,
            .severity = SEVERITY_WARNING,
            .title = g_strdup(
                _("the kernel reads C before writing it, so it is right only if C starts at zero")),
            .detail =
                g_strdup(_("Lockstep ran it with C set to zero. cudaMalloc does not do that.")),
            .fix = g_strdup(_("Clear C with cudaMemset before each launch, or add up in a "
                              "local variable and store it once.")),
            .line = read ? read->place.line : 0,
        });
}

void find_in_trace(GPtrArray *findings, const KernelSubject *subject,
                   const Examination *examination, gboolean wrong)
{
    const KernelTrace *trace = examination->traced ? &examination->traced->result->trace : NULL;
    if (trace) {
        add_events(findings,
                   (Scene){.subject = subject, .examination = examination, .wrong = wrong}, trace);
        add_shared_total(findings, trace);
    }
    add_overruns(findings, subject, examination->shown->result);
    if (subject->needs_zeroed_c && !findings_have(findings, FINDING_OUTPUT_READ_BEFORE_WRITE))
        add_needs_zero(findings, trace);
}
