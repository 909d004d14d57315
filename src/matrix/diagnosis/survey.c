/* A kernel must never be blamed for a wrong guess of ours, so each guess is put to the test. One
 * block runs on a roomy shape of whole tiles, where most faults lie dormant; the reading under
 * which its entries come out right is the kernel's own. */
#include "matrix/diagnosis/trial.h"

#define MOST_BLOCKS_TRIED 48
#define MOST_SOUND_BLOCKS_TRIED 3
#define WHOLE 0

/* What speaks for a block and a binding. Each outweighs all that come before it. */
enum {
    NEAT_DESPITE_RACE = 1,
    TIDY = 2, /* nothing written twice, nothing out of bounds */
    FITS_SHARED = 4,
    TILES_C = 8,
    RIGHT = 16,
    FLAWLESS = TIDY | FITS_SHARED | RIGHT | TILES_C,
};

/* The same for a tiling. */
enum { AS_EXPECTED = 1, IN_BOUNDS = 2, COVERS = 4, FULL_MARKS = 7, EXACT = 8 };

typedef struct {
    gboolean gave_up;
    gboolean misfit; /* shared memory shows that the block is the wrong size */
    gboolean right;
    int score;
    ParameterRole written_input;         /* ROLE_C if it wrote none */
    guint rows, columns, entries, depth; /* what the block wrote; a side may be WHOLE */
    gboolean is_neat;                    /* a rectangle, or one run of entries */
} Sighting;

typedef struct {
    KernelSubject *subject;
    gboolean on_squares; /* where a mix-up of sizes cannot show */
} Survey;

static gboolean is_square(const Survey *survey)
{
    return survey->on_squares || subject_is_square(survey->subject);
}

static TrialRunner *surveyor(KernelSubject *subject)
{
    return subject->traced.build ? &subject->traced : &subject->real;
}

static gsize round_up(gsize size, gsize unit)
{
    return divide_up(size, unit) * unit;
}

static MatmulShape roomy_shape(const Survey *survey, Dim3 block)
{
    const KernelSubject *subject = survey->subject;
    if (!subject_takes_other_shapes(subject))
        return subject->shape;
    const GArray *sizes = subject->program->tile_sizes;
    gsize depth = subject_depth_unit(subject);
    gsize unit = least_common_multiple(depth, block.y > 1 ? block.x : 1), k = 2 * depth;
    for (guint i = 0; i < sizes->len; i++) {
        gsize size = g_array_index(sizes, guint, i), wider = least_common_multiple(unit, size);
        unit = wider <= 256 ? wider : unit;
        if (subject->program->axes.block[2])
            k = MAX(k, round_up(2 * size, depth));
    }
    gsize side = round_up(MAX(unit + 1, 130), unit);
    return is_square(survey) ? (MatmulShape){side, side, side}
                             : (MatmulShape){side + unit, side, k == side ? k + depth : k};
}

static Launch launch_of(const KernelSubject *subject, Dim3 grid, Dim3 block)
{
    gsize shared = subject->traced.build ? USUAL_SHARED_BYTES : USUAL_SHARED_BYTES * 2 / 3;
    return (Launch){
        .grid = grid,
        .block = block,
        .shared_bytes = subject->program->has_dynamic_shared ? shared : 0,
    };
}

static gboolean strays(const KernelTrace *trace, gboolean shared)
{
    return trace_find(trace, TRACE_READ_OUTSIDE, shared) ||
           trace_find(trace, TRACE_WRITE_OUTSIDE, shared);
}

static void measure(Sighting *sighting, const KernelSubject *subject, const Trial *trial,
                    const IntegerOperands *integers)
{
    MatmulShape shape = trial->shape;
    const KernelAxes *axes = &subject->program->axes;
    const TraceArray *a = &trial->result->trace.arrays[ROLE_A];
    gsize terms = shape.k, last = 0;
    if (axes->block[2] && !axes->grid_size[2] && a->bytes_reached)
        terms = (a->bytes_reached / a->element_bytes - 1) % shape.k + 1;
    sighting->depth = terms < shape.k ? terms : 0;
    sighting->right = TRUE;
    /* A result of 16 bits cannot hold every sum. */
    double slack = float_ulp(scalar_format(binding_type(&subject->binding, ROLE_C)), 1);
    for (gsize i = 0; i < table_count(trial->c); i++) {
        if (trial->untouched[i])
            continue;
        sighting->rows = i / shape.n + 1;
        sighting->columns = MAX(sighting->columns, i % shape.n + 1);
        sighting->entries++;
        last = i;
        if (sighting->right) {
            double sum = partial_product(integers->a, integers->b, i / shape.n, i % shape.n, terms);
            sighting->right = ABS(table_at(trial->c, i) - sum) <= slack * sum;
        }
    }
    sighting->right &= sighting->entries > 0;
    sighting->is_neat =
        sighting->entries == last + 1 ||
        (sighting->entries && sighting->entries == sighting->rows * sighting->columns);
    sighting->rows = sighting->rows == shape.m ? WHOLE : sighting->rows;
    sighting->columns = sighting->columns == shape.n ? WHOLE : sighting->columns;
}

static gboolean sight(Survey *survey, Sighting *sighting, GError **error)
{
    KernelSubject *subject = survey->subject;
    Dim3 block = subject->block;
    g_auto(IntegerOperands) integers = {0};
    if (!integers_init(&integers, roomy_shape(survey, block), error))
        return FALSE;
    TrialSetup setup = {
        .a = integers.a,
        .b = integers.b,
        .launch = launch_of(subject, (Dim3){1, 1, 1}, block),
        .zeroed = TRUE,
    };
    g_autoptr(Trial) trial = trial_run(subject, surveyor(subject), &setup, error);
    if (!trial)
        return FALSE;
    const KernelTrace *trace = &trial->result->trace;
    gboolean races = trace_find(trace, TRACE_READ_AFTER_WRITE, TRUE) ||
                     trace_find(trace, TRACE_WRITE_AFTER_READ, TRUE);
    const TraceEvent *wrote = trace_find(trace, TRACE_WRITE_TO_INPUT, FALSE);
    *sighting = (Sighting){
        .gave_up = trial->result->stop == STOP_GAVE_UP || trial->result->stop == STOP_DEADLINE,
        .misfit = trial->result->stop == STOP_ASSERT || strays(trace, TRUE) ||
                  (trace_find(trace, TRACE_READ_UNWRITTEN, TRUE) && !races),
        .written_input = wrote ? (ParameterRole)wrote->array : ROLE_C,
    };
    measure(sighting, subject, trial, &integers);

    /* A race spoils the values, and then only the shape of what was written can tell. */
    gboolean crowded = trace_find(trace, TRACE_SAME_VALUE_TWICE, FALSE) ||
                       trace_find(trace, TRACE_WRITE_AFTER_WRITE, FALSE);
    gboolean sound =
        (!sighting->misfit || (sighting->right && !strays(trace, TRUE))) && !trial->result->fault;
    sighting->score = FITS_SHARED * sound + RIGHT * sighting->right +
                      NEAT_DESPITE_RACE * (races && sound && sighting->is_neat) +
                      TIDY * (sighting->right && !crowded && !strays(trace, FALSE));
    return TRUE;
}

static void add_block(GArray *blocks, const KernelAxes *axes, guint x, guint y)
{
    Dim3 block = {axes->thread[0] ? x : 1, y, axes->thread[2] && x * y <= 256 ? 4 : 1};
    for (guint i = 0; i < blocks->len; i++)
        if (memcmp(&g_array_index(blocks, Dim3, i), &block, sizeof block) == 0)
            return;
    if (x > 0 && y > 0 && dim3_volume(block) <= 1024 && blocks->len < MOST_BLOCKS_TRIED)
        g_array_append_val(blocks, block);
}

static void add_likely_blocks(GArray *blocks, const KernelProgram *program)
{
    const KernelAxes *axes = &program->axes;
    static const guint usual[] = {16, 32, 8, 4, 2}, usual_lengths[] = {256, 128, 64, 32, 512, 1024};
    g_autoptr(GArray) sides = g_array_copy(program->tile_sizes);
    guint own = sides->len;
    if (!program->has_shared)
        g_array_prepend_vals(sides, usual, 1);
    g_array_append_vals(sides, usual, G_N_ELEMENTS(usual));
    const guint *side = (const guint *)sides->data;
    /* A tensor core's operation takes a whole warp, whether or not the kernel reads threadIdx. */
    if (kernel_program_uses(program, "wmma warpSize"))
        g_array_append_val(blocks, ((Dim3){TRACE_WARP, 1, 1}));
    if (!axes->thread[1]) {
        add_block(blocks, axes, program->launch_bounds, 1);
        if (!program->has_shared)
            add_block(blocks, axes, usual_lengths[0], 1);
        for (guint i = 0; i < own + !program->has_shared; i++) {
            add_block(blocks, axes, side[i] * side[i], 1);
            add_block(blocks, axes, side[i], 1);
        }
        for (gsize i = 0; i < G_N_ELEMENTS(usual_lengths); i++)
            add_block(blocks, axes, usual_lengths[i], 1);
        return;
    }
    for (guint i = 0; i < sides->len; i++)
        add_block(blocks, axes, side[i], side[i]);
    for (guint i = 0; i < sides->len; i++)
        for (guint j = 0; j < sides->len; j++)
            add_block(blocks, axes, side[i], side[j]);
}

static GArray *blocks_to_try(KernelSubject *subject)
{
    const KernelAxes *axes = &subject->program->axes;
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(Dim3));
    LaunchGeometry given = subject_geometry(subject, subject->shape, TRUE);
    if (given.block_origin != ORIGIN_LOCKSTEP)
        return g_array_append_val(blocks, given.launch.block);
    if (!axes->block[0] && !axes->block[1] && !axes->block_size[0] &&
        !subject->program->hardware_only) {
        subject->span = SPAN_ALL_OF_C;
        return g_array_append_val(blocks, ((Dim3){1, 1, 1}));
    }
    if (subject->kernel->usual_block.x)
        g_array_append_val(blocks, subject->kernel->usual_block);
    add_likely_blocks(blocks, subject->program);
    return blocks;
}

static Tiling tiling_for(const Sighting *seen, TilingLayout layout, Dim3 block)
{
    gboolean x_is_rows = layout == LAYOUT_X_ROWS || layout == LAYOUT_ROWS;
    gboolean is_all = seen->rows == WHOLE && seen->columns == WHOLE;
    if (layout == LAYOUT_ENTRIES)
        return (Tiling){
            .layout = layout,
            .rows = 1,
            .columns = seen->is_neat && !is_all ? seen->entries : block.x,
            .depth = seen->depth,
        };
    return (Tiling){
        .layout = layout,
        .rows = seen->is_neat && seen->rows ? seen->rows
                : x_is_rows                 ? block.x
                                            : block.y,
        .columns = seen->is_neat && seen->columns ? seen->columns
                   : x_is_rows                    ? block.y
                                                  : block.x,
        .depth = seen->depth,
    };
}

/* A few blocks each way, so that a grid turned the wrong way leaves a gap. */
static MatmulShape tiled_shape(const Survey *survey)
{
    const KernelSubject *subject = survey->subject;
    const Tiling *tiling = &subject->tiling;
    if (!subject_takes_other_shapes(subject))
        return subject->shape;
    gsize depth = tiling->depth ? tiling->depth : subject_depth_unit(subject);
    gboolean runs = tiling->layout == LAYOUT_ENTRIES && subject->span == SPAN_FIXED;
    gsize rows = runs ? 32 : tiling->rows, columns = runs ? 32 : tiling->columns;
    /* A row must not happen to be as long as a block. */
    gsize side =
        (runs ? 3 : 2) * least_common_multiple(least_common_multiple(rows, columns), depth);
    return is_square(survey) ? (MatmulShape){side, side, side}
                             : (MatmulShape){2 * rows, 3 * columns, depth};
}

/* Runs a whole grid by the subject's present tiling. */
static gboolean mark_tiling(Survey *survey, int *marks, GError **error)
{
    KernelSubject *subject = survey->subject;
    MatmulShape shape = tiled_shape(survey);
    g_auto(IntegerOperands) integers = {0};
    if (!integers_init(&integers, shape, error))
        return FALSE;
    Launch cover = subject_cover(subject, shape);
    TrialSetup setup = {
        .a = integers.a,
        .b = integers.b,
        .launch = launch_of(subject, cover.grid, cover.block),
        .zeroed = TRUE,
        .with_writers = TRUE,
    };
    g_autoptr(Trial) trial = trial_run(subject, surveyor(subject), &setup, error);
    if (!trial)
        return FALSE;
    const KernelTrace *trace = &trial->result->trace;
    gsize last = table_count(trial->c) - 1;
    gboolean sampled =
        subject->traced.build && !trace->complete && trial->result->stop == STOP_NONE;
    gboolean covers = sampled ? !trial->untouched[last] : !memchr(trial->untouched, TRUE, last + 1);
    /* On a square C only the writers show which way round the blocks lie. */
    guint64 writer = trial->writers ? trial->writers[shape.n - 1].first : 0;
    Dim3 expected = tiling_block_at(&subject->tiling, shape, 0, shape.n - 1);
    gboolean as_expected = !writer || subject->span == SPAN_ALL_OF_C ||
                           trace_place_of(&cover, writer, 0).block.x == expected.x;
    double corner = partial_product(integers.a, integers.b, shape.m - 1, shape.n - 1, shape.k);
    *marks = COVERS * covers + IN_BOUNDS * !strays(trace, FALSE) + AS_EXPECTED * as_expected;
    *marks += EXACT * (*marks == FULL_MARKS && table_at(trial->c, last) == corner);
    return TRUE;
}

static gboolean find_tiling(Survey *survey, Sighting *seen, GError **error)
{
    KernelSubject *subject = survey->subject;
    const KernelAxes *axes = &subject->program->axes;
    const gboolean *uses = subject->span == SPAN_ALL_OF_C ? axes->thread : axes->block;
    TilingLayout first = uses[1] ? LAYOUT_X_COLUMNS : uses[0] ? LAYOUT_ENTRIES : LAYOUT_ONE_BLOCK;
    TilingLayout last = uses[1] ? LAYOUT_X_ROWS : uses[0] ? LAYOUT_TILES : LAYOUT_ONE_BLOCK;
    TilingLayout chosen = first;
    gboolean is_hopeless =
        seen->gave_up || (seen->misfit && !seen->right && subject->span == SPAN_FIXED);
    int best = 0;
    for (TilingLayout layout = first; layout <= last && best < FULL_MARKS && !is_hopeless;
         layout++) {
        int marks;
        subject->tiling = tiling_for(seen, layout, subject->block);
        if (!mark_tiling(survey, &marks, error))
            return FALSE;
        chosen = marks > best ? layout : chosen;
        best = MAX(best, marks);
    }
    subject->tiling = tiling_for(seen, chosen, subject->block);
    seen->score += TILES_C * (best >= COVERS);
    return TRUE;
}

/* Leaves the subject with the best binding for its block. */
static gboolean find_binding(Survey *survey, Sighting *best, GError **error)
{
    KernelSubject *subject = survey->subject;
    if (!sight(survey, best, error))
        return FALSE;
    if (!best->entries && best->written_input != ROLE_C &&
        binding_change_output(&subject->binding, best->written_input))
        return find_binding(survey, best, error);

    g_autoptr(GArray) alternatives = binding_alternatives(&subject->binding);
    KernelBinding chosen = subject->binding;
    gboolean can_tell = subject_takes_other_shapes(subject) && !survey->on_squares &&
                        !best->gave_up && !best->misfit;
    for (guint i = 1;
         i < alternatives->len && best->score < (RIGHT | FITS_SHARED | TIDY) && can_tell; i++) {
        Sighting seen;
        subject->binding = g_array_index(alternatives, KernelBinding, i);
        if (!sight(survey, &seen, error))
            return FALSE;
        if (seen.score > best->score) {
            *best = seen;
            chosen = subject->binding;
        }
    }
    subject->binding = chosen;
    return TRUE;
}

/* Leaves the subject with the best block, and its score in `best_seen`. */
static gboolean find_block(Survey *survey, const GArray *blocks, Sighting *best_seen,
                           GError **error)
{
    KernelSubject *subject = survey->subject;
    const KernelBinding first_guess = subject->binding;
    KernelSubject best = *subject;
    for (guint i = 0, sound = 0; i < blocks->len && sound < MOST_SOUND_BLOCKS_TRIED; i++) {
        subject->block = g_array_index(blocks, Dim3, i);
        subject->binding = first_guess;
        Sighting seen;
        if (!find_binding(survey, &seen, error) || !find_tiling(survey, &seen, error))
            return FALSE;
        if (seen.score > best_seen->score) {
            best = *subject;
            *best_seen = seen;
        }
        if (seen.gave_up || seen.score >= FLAWLESS)
            break;
        sound += !seen.misfit && !seen.right;
    }
    *subject = best;
    return TRUE;
}

/* A block for each row with a thread for each of its entries, or the same by columns. */
static gboolean try_line_blocks(Survey *survey, GError **error)
{
    KernelSubject *subject = survey->subject;
    const KernelSubject before = *subject;
    subject->block = (Dim3){1, 1, 1};
    for (BlockSpan span = SPAN_ROW; span <= SPAN_COLUMN; span++) {
        int marks;
        subject->span = span;
        subject->tiling = (Tiling){
            .layout = span == SPAN_ROW ? LAYOUT_ROWS : LAYOUT_COLUMNS,
            .rows = 1,
            .columns = 1,
        };
        if (!mark_tiling(survey, &marks, error))
            return FALSE;
        if (marks > FULL_MARKS)
            return subject->is_understood = TRUE;
    }
    *subject = before;
    return TRUE;
}

gboolean subject_survey(KernelSubject *subject, GError **error)
{
    subject->tiling = (Tiling){.layout = LAYOUT_X_COLUMNS, .rows = 1, .columns = 1};
    g_autoptr(GArray) blocks = blocks_to_try(subject);
    Survey survey = {.subject = subject};
    Sighting best = {.score = -1};
    const KernelProgram *program = subject->program;
    const KernelAxes *axes = &program->axes;
    gboolean may_span_line =
        blocks->len > 1 && axes->block[0] && !axes->block[1] && !axes->thread[1];
    /* With no number of its own to step by, a kernel can hardly do anything else. */
    if (may_span_line && !axes->block_size[0] && program->tile_sizes->len == 0 &&
        !kernel_program_uses(program, "warpSize __shfl_down_sync __shfl_xor_sync") &&
        !try_line_blocks(&survey, error))
        return FALSE;
    if (subject->is_understood)
        return TRUE;
    if (!find_block(&survey, blocks, &best, error))
        return FALSE;
    survey.on_squares = !best.right && !best.gave_up && !is_square(&survey) && blocks->len > 1;
    if (survey.on_squares && !find_block(&survey, blocks, &best, error))
        return FALSE;
    subject->is_understood = best.right;

    survey.on_squares = FALSE;
    return best.score >= FLAWLESS || best.gave_up || !may_span_line ||
           try_line_blocks(&survey, error);
}
