/* Tries a kernel on small integers, where any difference at all is a bug, over awkward shapes. */
#include "matrix/diagnosis/findings.h"

#include <glib/gi18n.h>

/* The shapes tried grow with the tile. Up to this side they are small enough to try unasked. */
#define LARGEST_QUICK_TILE 32

typedef struct {
    MatmulShape shape;
    gboolean passed;
} Case;

/* The sides of one block's share of the work. */
static MatmulShape tile_of(const KernelSubject *subject)
{
    const Tiling *tiling = &subject->tiling;
    gsize depth = tiling->depth ? tiling->depth : subject_depth_unit(subject);
    if (tiling->layout == LAYOUT_ENTRIES && subject->span == SPAN_FIXED)
        return (MatmulShape){tiling->columns > 256 ? 32 : 16, tiling->columns > 256 ? 32 : 16,
                             depth};
    return (MatmulShape){tiling->rows > 1 ? tiling->rows : 4,
                         tiling->columns > 1 ? tiling->columns : 4, depth};
}

static gsize square_tile(MatmulShape tile)
{
    return least_common_multiple(least_common_multiple(tile.m, tile.n), tile.k);
}

gboolean check_is_quick(const KernelSubject *subject)
{
    return subject->traced.build && subject_takes_other_shapes(subject) &&
           square_tile(tile_of(subject)) <= LARGEST_QUICK_TILE;
}

static void add_case(GArray *cases, const KernelSubject *subject, gsize m, gsize n, gsize k)
{
    Case added = {.shape = {m, n, k}};
    for (guint i = 0; i < cases->len; i++)
        if (memcmp(&g_array_index(cases, Case, i).shape, &added.shape, sizeof(MatmulShape)) == 0)
            return;
    if (m && n && k && (!subject_is_square(subject) || (m == n && n == k)))
        g_array_append_val(cases, added);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    MatmulShape a = ((const Case *)first)->shape, b = ((const Case *)second)->shape;
    return (a.m * a.n * a.k > b.m * b.n * b.k) - (a.m * a.n * a.k < b.m * b.n * b.k);
}

static GArray *awkward_shapes(const KernelSubject *subject)
{
    GArray *cases = g_array_new(FALSE, FALSE, sizeof(Case));
    if (!subject_takes_other_shapes(subject))
        return g_array_append_val(cases, ((Case){subject->shape}));
    MatmulShape t = tile_of(subject);
    gsize side = MIN(square_tile(t), 256), again = side <= LARGEST_QUICK_TILE ? 2 * side : 0;
    const gsize squares[] = {1, 2, 3, 5, side - 1, side, side + 1, again, again + 1};
    for (gsize i = 0; i < G_N_ELEMENTS(squares); i++)
        add_case(cases, subject, squares[i], squares[i], squares[i]);
    const MatmulShape others[] = {
        {2, 1, 1},
        {1, 2, 1},
        {1, 1, 2},
        {1, 2, 2},
        {2, 1, 2},
        {2, 2, 1},
        {3, 2, 2},
        {2, 3, 2},
        {2, 2, 3},
        {2, 3, 5},
        {5, 2, 3},
        {3, 5, 2},
        {t.m + 1, t.n, t.k},
        {t.m, t.n + 1, t.k},
        {t.m, t.n, t.k + 1},
        {2 * t.m, t.n, t.k},
        {t.m, 2 * t.n, t.k},
        {t.m, t.n, 2 * t.k},
        {t.m, 2 * t.n, 3 * t.k},
        {t.m - 1, t.n + 1, 2 * t.k + 1},
        {2 * t.m + 1, t.n - 1, t.k + 1},
        {t.m + 1, 2 * t.n + 1, t.k - 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
        add_case(cases, subject, others[i].m, others[i].n, others[i].k);
    const GArray *tiles = subject->program->tile_sizes;
    for (guint i = 0; i < tiles->len; i++)
        if (g_array_index(tiles, guint, i) < t.k)
            add_case(cases, subject, t.m, t.n, g_array_index(tiles, guint, i));
    g_array_sort(cases, compare_sizes);
    return cases;
}

static gboolean is_exact(const KernelSubject *subject, const IntegerOperands *integers,
                         const Table *c)
{
    FloatFormat format = scalar_format(binding_type(&subject->binding, ROLE_C));
    for (gsize row = 0; row < c->rows; row++)
        for (gsize column = 0; column < c->columns; column++) {
            double sum =
                partial_product(integers->a, integers->b, row, column, integers->a->columns);
            if (table_get(c, row, column) != float_round(format, sum))
                return FALSE;
        }
    return TRUE;
}

/* Leaves in `findings` what is wrong at this shape. Their lines cost time, so come on request. */
static gboolean try_shape(KernelSubject *subject, MatmulShape shape, gboolean with_lines,
                          GPtrArray *findings, GError **error)
{
    g_auto(IntegerOperands) integers = {0};
    if (!integers_init(&integers, shape, error))
        return FALSE;
    g_autoptr(Examination) examination =
        examine(subject, integers.a, integers.b, subject_geometry(subject, shape, FALSE),
                EXAMINE_ANYWHERE, error);
    if (!examination)
        return FALSE;
    if (with_lines && examination->traced)
        sandbox_find_lines(subject->traced.sandbox, examination->traced->result);
    gboolean stopped = examination->shown->result->fault != NULL;
    gboolean wrong = stopped || !is_exact(subject, &integers, examination->shown->c);
    find_in_launch(findings, subject, examination);
    if (wrong && !stopped)
        find_mistake(findings, subject, integers.a, integers.b, examination->shown);
    find_in_trace(findings, subject, examination, wrong);
    if (wrong && !findings_first_fault(findings))
        findings_add(
            findings,
            /* Translators: findings like this are clauses, with no capital or full stop. */
            (Finding){
                .kind = FINDING_WRONG_RESULT,
                .severity = SEVERITY_FAULT,
                .title = g_strdup(_("the result is wrong")),
                .fix = g_strdup(_("Multiply matrices of that shape to see which entries differ.")),
            });
    return TRUE;
}

/* What a shape must be for the kernel to be right. */
typedef struct {
    gboolean m_is_n, m_is_k, n_is_k;
    MatmulShape multiple;
    gsize most_k;
} Condition;

static gboolean meets(const Condition *condition, MatmulShape shape)
{
    return (!condition->m_is_n || shape.m == shape.n) &&
           (!condition->m_is_k || shape.m == shape.k) &&
           (!condition->n_is_k || shape.n == shape.k) && shape.m % condition->multiple.m == 0 &&
           shape.n % condition->multiple.n == 0 && shape.k % condition->multiple.k == 0 &&
           (!condition->most_k || shape.k <= condition->most_k);
}

/* It must divide the cases exactly, but for those with a side of 1, where slips cancel out. */
static gboolean divides(const Condition *condition, const GArray *cases)
{
    guint met = 0;
    for (guint i = 0; i < cases->len; i++) {
        const Case *each = &g_array_index(cases, Case, i);
        gboolean is_thin = MIN(each->shape.m, MIN(each->shape.n, each->shape.k)) == 1;
        if (meets(condition, each->shape) ? !each->passed : each->passed && !is_thin)
            return FALSE;
        met += meets(condition, each->shape) && !is_thin;
    }
    return met > 0;
}

static char *multiples_text(const KernelSubject *subject, MatmulShape multiple)
{
    if (subject_is_square(subject) || (multiple.m == multiple.n && multiple.n == multiple.k))
        /* Translators: this and the next two follow "the kernel is right only when". */
        return g_strdup_printf(_("every size is a multiple of %zu"), square_tile(multiple));
    GString *text = g_string_new(NULL);
    const gsize sides[] = {multiple.m, multiple.n, multiple.k};
    for (int i = 0; i < 3; i++)
        if (sides[i] > 1)
            g_string_append_printf(
                text, text->len ? _(" and %c is a multiple of %zu") : _("%c is a multiple of %zu"),
                "MNK"[i], sides[i]);
    return g_string_free(text, FALSE);
}

static char *condition_text(const KernelSubject *subject, const Condition *condition,
                            const char **name)
{
    gboolean square = condition->m_is_n && condition->n_is_k;
    if (square_tile(condition->multiple) > 1) {
        g_autofree char *multiples = multiples_text(subject, condition->multiple);
        *name = square ? "square-multiples" : "multiples";
        return g_strdup_printf(square ? _("the kernel is right only for square sizes where %s")
                                      : _("the kernel is right only when %s"),
                               multiples);
    }
    *name = square ? "square" : condition->most_k ? "one-tile" : "equal-sizes";
    if (square)
        return g_strdup(_("the kernel is right only for square sizes"));
    if (condition->most_k)
        return g_strdup_printf(_("the kernel is right only while K fits one tile of %zu"),
                               condition->most_k);
    return g_strdup_printf(_("the kernel is right only when %s, as for square sizes"),
                           condition->m_is_n   ? "M = N"
                           : condition->m_is_k ? "M = K"
                                               : "N = K");
}

static char *find_condition(const KernelSubject *subject, const GArray *cases, const char **name)
{
    MatmulShape tile = tile_of(subject), any = {1, 1, 1};
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    const Condition plain[] = {{.m_is_n = TRUE, .m_is_k = TRUE, .n_is_k = TRUE, .multiple = any},
                               {.m_is_n = TRUE, .multiple = any},
                               {.m_is_k = TRUE, .multiple = any},
                               {.n_is_k = TRUE, .multiple = any},
                               {.multiple = any, .most_k = tile.k}};
    g_array_append_vals(conditions, plain, G_N_ELEMENTS(plain));
    const GArray *tiles = subject->program->tile_sizes;
    for (guint i = 0; i <= tiles->len; i++)
        for (guint sides = 1; sides < 8; sides++) {
            gsize depth = i < tiles->len ? g_array_index(tiles, guint, i) : tile.k;
            MatmulShape multiple = {sides & 1 ? tile.m : 1, sides & 2 ? tile.n : 1,
                                    sides & 4 ? depth : 1};
            g_array_append_val(conditions, ((Condition){.multiple = multiple}));
        }
    g_array_append_val(conditions, ((Condition){TRUE, TRUE, TRUE, tile}));
    for (guint i = 0; i < conditions->len; i++)
        if (divides(&g_array_index(conditions, Condition, i), cases))
            return condition_text(subject, &g_array_index(conditions, Condition, i), name);
    return NULL;
}

static gboolean report_failure(KernelSubject *subject, gboolean is_faulty, CheckOutcome *outcome,
                               const GArray *cases, GPtrArray *findings, GError **error)
{
    MatmulShape shape = outcome->smallest_failure;
    g_autoptr(GPtrArray) there = findings_new();
    if (!try_shape(subject, shape, TRUE, there, error))
        return FALSE;
    const Finding *why = findings_first_fault(there);
    outcome->sentence = g_strdup_printf(
        _("It fails on %u of %u shapes. The smallest is %zu×%zu times %zu×%zu, where %s."),
        outcome->failed, outcome->tried, shape.m, shape.k, shape.k, shape.n,
        why ? why->title : _("it fails only now and then"));
    char *condition = find_condition(subject, cases, &outcome->condition);
    if (!condition && is_faulty)
        return TRUE;
    /* Where its faults are already known, the condition only adds to them. */
    gboolean is_news = !findings_first_fault(findings);
    findings_add(findings, (Finding){
                               .kind = FINDING_FAILS_ON_SHAPES,
                               .severity = SEVERITY_FAULT,
                               .title = condition ? condition
                                                  : g_strdup(_("the kernel fails on other shapes")),
                               .detail = g_strdup(outcome->sentence),
                               .fix = is_news && why ? g_strdup(why->fix) : NULL,
                               .line = is_news && why ? why->line : 0,
                           });
    return TRUE;
}

static char *success_sentence(const KernelSubject *subject, const GArray *cases)
{
    MatmulShape last = g_array_index(cases, Case, cases->len - 1).shape;
    gboolean has_fixed_grid = subject_geometry(subject, subject->shape, TRUE).grid_origin !=
                              subject_geometry(subject, subject->shape, FALSE).grid_origin;
    if (!subject_takes_other_shapes(subject))
        return g_strdup(
            _("It is exact on small integers of this shape, the only one that Check can give it."));
    return g_strdup_printf(
        subject_is_square(subject)
            ? _("It is exact on all %u shapes tried, up to %zu×%zu times %zu×%zu. It takes one "
                "size, so it is right only for square sizes.")
        : has_fixed_grid ? _("With a grid that covers C, it is exact on all %u shapes tried, up to "
                             "%zu×%zu times %zu×%zu.")
                         : _("It is exact on all %u shapes tried, up to %zu×%zu times %zu×%zu."),
        cases->len, last.m, last.k, last.k, last.n);
}

void check_outcome_free(CheckOutcome *outcome)
{
    if (outcome)
        g_free(outcome->sentence);
    g_free(outcome);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckOutcome, check_outcome_free)

CheckOutcome *check_shapes(KernelSubject *subject, gboolean is_faulty, GPtrArray *findings,
                           GError **error)
{
    g_autoptr(GArray) cases = awkward_shapes(subject);
    g_autoptr(CheckOutcome) outcome = g_new0(CheckOutcome, 1);
    gboolean timed_out = FALSE;
    for (; outcome->tried < cases->len && !timed_out; outcome->tried++) {
        Case *each = &g_array_index(cases, Case, outcome->tried);
        g_autoptr(GPtrArray) there = findings_new();
        if (!progress_step(subject->progress, (double)outcome->tried / cases->len, error) ||
            !try_shape(subject, each->shape, FALSE, there, error))
            return NULL;
        each->passed = !findings_first_fault(there);
        if (!each->passed && outcome->failed++ == 0)
            outcome->smallest_failure = each->shape;
        timed_out = findings_have(there, FINDING_TIMEOUT);
    }
    g_array_set_size(cases, outcome->tried);
    if (outcome->failed == 0)
        outcome->sentence = success_sentence(subject, cases);
    else if (!report_failure(subject, is_faulty, outcome, cases, findings, error))
        return NULL;
    return g_steal_pointer(&outcome);
}
