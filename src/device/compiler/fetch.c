/* Has pip install wheels into a draft folder, which is then renamed. */
#include "device/compiler/fetch.h"

#include "base/errors.h"
#include "base/stopwatch.h"
#include "device/child/child.h"
#include "device/child/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define MOST_SECONDS 3600 /* 100 MB at a quarter of a megabit a second */
#define MOST_LOG_BYTES (1 << 20)
#define SECONDS_BETWEEN_MEASURES 0.2
#define MICROSECONDS_BETWEEN_TRIES 100000

typedef struct {
    const Wheels *wheels;
    const char *draft;
    Progress *progress;
    GString *complaints;
    double next_measure, fraction;
} Fetch;

static guint64 bytes_below(const char *path)
{
    GStatBuf status;
    if (g_lstat(path, &status) != 0)
        return 0;
    guint64 bytes = status.st_size;
    g_autoptr(GDir) folder = S_ISDIR(status.st_mode) ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        bytes += bytes_below(entry);
    }
    return bytes;
}

/* pip tells only a terminal how far it is, but all that it writes is below the draft. */
static void measure(gpointer data)
{
    Fetch *fetch = data;
    if (stopwatch_now() < fetch->next_measure)
        return;
    double fraction = (double)bytes_below(fetch->draft) / (double)fetch->wheels->bytes;
    fetch->fraction = MAX(fetch->fraction, fraction);
    progress_step(fetch->progress, fetch->fraction, NULL);
    fetch->next_measure = stopwatch_now() + SECONDS_BETWEEN_MEASURES;
}

static void keep_complaints(gpointer data, const char *bytes, gsize length, gboolean is_error)
{
    if (is_error)
        g_string_append_len(((Fetch *)data)->complaints, bytes, (gssize)length);
}

/* From pip's first error on, without its warnings. */
static gboolean fail_with_complaints(const GString *complaints, GError **error)
{
    const char *first = strstr(complaints->str, "ERROR: ");
    g_autofree char *words = g_utf8_make_valid(first ? first : complaints->str, -1);
    return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", g_strstrip(words));
}

static gboolean run_pip(const Wheels *wheels, const char *draft, Progress *progress, GError **error)
{
    if (!folder_write(draft, "requirements.txt", wheels->requirements, error))
        return FALSE;
    g_autofree char *requirements = g_build_filename(draft, "requirements.txt", NULL);
    g_autofree char *target = g_build_filename(draft, "whole", NULL);
    const char *const command[] = {
        "python3", "-I", "-m", "pip", "install", "--requirement", requirements, "--target", target,
        /* Exactly these files, and no code run from them. */
        "--require-hashes", "--no-deps", "--only-binary=:all:", "--no-compile", "--no-user",
        "--no-input", "--no-cache-dir", "--disable-pip-version-check", "--retries=1", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", draft, TRUE);
    environment = g_environ_setenv(environment, "PIP_REQUIRE_VIRTUALENV", "0", TRUE);

    g_autoptr(GString) complaints = g_string_new(NULL);
    Fetch fetch = {
        .wheels = wheels, .draft = draft, .progress = progress, .complaints = complaints};
    ChildRequest request = {
        .arguments = command,
        .environment = (const char *const *)environment,
        .limits = {.seconds = MOST_SECONDS,
                   .memory_bytes = child_memory_limit(),
                   .output_bytes = MOST_LOG_BYTES},
        .receive = keep_complaints,
        .tick = measure,
        .data = &fetch,
    };
    ChildOutcome outcome;
    return child_run(&request, progress, &outcome, error) &&
           (child_succeeded(&outcome) || fail_with_complaints(complaints, error));
}

static gboolean fail_to_write(const char *path, GError **error)
{
    return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("Cannot write to %s: %s"), path,
                g_strerror(errno));
}

static gboolean fetch_in_turn(const Wheels *wheels, const char *folder, Progress *progress,
                              GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return TRUE;
    /* One name for every draft, so that what a killed run left is cleared by the next. */
    g_autoptr(TemporaryFolder) draft = g_strconcat(folder, ".draft", NULL);
    folder_remove(draft);
    g_autofree char *whole = g_build_filename(draft, "whole", NULL);
    return run_pip(wheels, draft, progress, error) &&
           (g_rename(whole, folder) == 0 || fail_to_write(folder, error));
}

gboolean wheels_fetch(const Wheels *wheels, const char *folder, Progress *progress, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    int lock = g_mkdir_with_parents(parent, 0700) == 0 ? open(parent, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        return fail_to_write(parent, error);
    while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           progress_check(progress, NULL))
        g_usleep(MICROSECONDS_BETWEEN_TRIES);
    gboolean is_fetched =
        progress_check(progress, error) && fetch_in_turn(wheels, folder, progress, error);
    g_close(lock, NULL);
    return is_fetched;
}
