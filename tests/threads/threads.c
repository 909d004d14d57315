/* The three labs at work at once, each on its own worker, as in the window. */
#include "base/errors.h"
#include "base/seeded.h"
#include "base/worker.h"
#include "life/files/files.h"
#include "life/session.h"
#include "matrix/fill.h"
#include "matrix/matmul-run.h"
#include "precision/sum/sum.h"
#include "support/dawdle.h"

#include <math.h>

#define ROUNDS 6

typedef struct {
    WorkerTask task;
    Worker *worker;
    char *expected; /* what the job gives with nothing beside it */
    guint finished, cancelled;
} Tab;

static gpointer multiply(gpointer job, Progress *progress, GError **error)
{
    g_autoptr(Table) a = fill_new(FILL_RANDOM, 70, 90, FLOAT_F32, 1, NULL);
    g_autoptr(Table) b = fill_new(FILL_RANDOM, 90, 65, FLOAT_F32, 2, NULL);
    g_autoptr(MatmulResult) report = matmul_run(
        &(MatmulRequest){a, b, FLOAT_F32, CPU_PLAIN, device_emulator()}, progress, error);
    return report ? g_strdup(report->sentence) : NULL;
}

static gpointer play(gpointer job, Progress *progress, GError **error)
{
    g_autoptr(LifePattern) pattern =
        life_pattern_parse("x = 3, y = 3\nb2o$2o$bo!", "r-pentomino", NULL, NULL);
    LifeSetup setup = {
        LIFE_MODE_RACE, device_emulator(), {life_kernel_default(TRUE), life_kernel_default(FALSE)}};
    g_autoptr(LifeSession) session = life_session_new(setup, TRUE);
    LifeStart start;
    if (!life_pattern_place(pattern, 512, 512, &start, error) ||
        !life_session_start(session, &start, NULL, error) ||
        !life_session_advance(session, 40, INFINITY, progress, error))
        return NULL;
    setup.mode = LIFE_MODE_LOCKSTEP;
    if (!life_session_configure(session, setup, error) ||
        !life_session_go_to(session, 100, progress, error))
        return NULL;
    LifeStatus status = life_session_status(session);
    return life_status_sentence(&status);
}

static gpointer add_up(gpointer job, Progress *progress, GError **error)
{
    g_autoptr(SumResult) report = sum_run(&(SumRequest){{.pattern = PATTERN_ONES, .count = 300000}},
                                          device_emulator(), progress, error);
    return report ? g_strdup(report->sentence) : NULL;
}

static void receive(gpointer owner, gpointer result, const GError *error)
{
    Tab *tab = owner;
    if (error_is_cancelled(error)) {
        tab->cancelled++;
        return;
    }
    g_assert_no_error(error);
    g_assert_cmpstr(result, ==, tab->expected);
    tab->finished++;
    g_free(result);
}

static void start_tab(Tab *tab)
{
    g_autoptr(GError) error = NULL;
    tab->expected = tab->task.run(NULL, NULL, &error);
    g_assert_no_error(error);
    tab->worker = worker_new("tab", NULL, NULL);
}

static void wait_for(const Tab *tab, guint jobs)
{
    while (tab->finished + tab->cancelled < jobs)
        g_main_context_iteration(NULL, TRUE);
}

static void test_tabs_do_not_disturb_each_other(void)
{
    Tab tabs[] = {{{multiply, receive, NULL, g_free}},
                  {{play, receive, NULL, g_free}},
                  {{add_up, receive, NULL, g_free}}};
    const guint count = G_N_ELEMENTS(tabs);
    for (guint i = 0; i < count; i++)
        start_tab(&tabs[i]);

    for (guint round = 0; round < ROUNDS; round++) {
        for (guint i = 0; i < count; i++)
            worker_submit(tabs[i].worker, &tabs[i].task, NULL, &tabs[i]);
        dawdle(seeded_bits(1, round) % 30000);
        worker_cancel(tabs[round % count].worker);
        for (guint i = 0; i < count; i++)
            wait_for(&tabs[i], round + 1);
    }

    /* The window closes in the middle of a run. */
    for (guint i = 0; i < count; i++) {
        g_assert_cmpuint(tabs[i].finished, >=, ROUNDS - ROUNDS / count);
        worker_submit(tabs[i].worker, &tabs[i].task, NULL, &tabs[i]);
        worker_free(tabs[i].worker);
    }
    worker_join_all();
    for (guint i = 0; i < count; i++) {
        g_assert_cmpuint(tabs[i].finished + tabs[i].cancelled, ==, ROUNDS);
        g_free(tabs[i].expected);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/threads/tabs-do-not-disturb-each-other", test_tabs_do_not_disturb_each_other);
    return g_test_run();
}
