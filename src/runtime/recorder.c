/* Opens the journal, keeps it free of repeats, and writes the last word of a crash. */
#include "runtime/recorder.h"

#include "runtime/error-names.h"
#include "runtime/site.h"

#include <signal.h>
#include <stdio.h>

static JournalSettings settings;
static JournalWriter *writer;
static GHashTable *seen[JOURNAL_KINDS]; /* a key, and its number among them from 1 */

static _Thread_local struct {
    guint64 number;
    int error;
} latest_failure;

_Thread_local const char *recorder_call;
guint64 (*recorder_find_allocation)(guint64 address);
void (*recorder_tell_of_access)(const JournalRecord *record);

#ifdef __SANITIZE_ADDRESS__
/* What a user's program leaks is not for Lockstep's own tests to fail on. */
int __lsan_is_turned_off(void)
{
    return 1;
}
#endif

static void record_crash(int signal_number, siginfo_t *about, void *context)
{
    gboolean has_address = signal_number == SIGSEGV || signal_number == SIGBUS;
    JournalCrash crash = {
        .signal = signal_number,
        .address = has_address && about->si_code > 0 ? (guintptr)about->si_addr : 0,
        .call = recorder_call,
        .site = site_here(),
    };
    /* The processor does not say which address it was, if that could be nobody's. It is not null.
     */
    if (has_address && about->si_code == SI_KERNEL)
        crash.address = G_MAXUINT64;
    if (recorder_find_allocation)
        crash.allocation = recorder_find_allocation(crash.address);
    recorder_add((JournalRecord){.kind = JOURNAL_CRASH, .crash = crash});
    raise(signal_number); /* which is no longer caught */
}

static void catch_crashes(void)
{
    /* The main thread's own stack may be what ran out. */
    static char stack[128 << 10];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_sigaction = record_crash,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, NULL);
}

__attribute__((constructor)) static void open_journal(void)
{
    settings = journal_settings_import();
    writer = journal_writer_new(settings.journal_fd);
    for (int kind = 0; kind < JOURNAL_KINDS; kind++)
        seen[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    site_prepare();
    if (settings.journal_fd < 0)
        return;
    catch_crashes();
    /* Though it goes to a pipe, output should arrive as it is written, and outlive a crash. */
    setvbuf(stdout, NULL, _IOLBF, 0);
}

const JournalSettings *recorder_settings(void)
{
    return &settings;
}

JournalStatus *recorder_status(void)
{
    return journal_writer_get_status(writer);
}

void recorder_add(JournalRecord record)
{
    journal_writer_add(writer, &record);
    if (recorder_tell_of_access && (record.kind == JOURNAL_STRAY || record.kind == JOURNAL_HAZARD))
        recorder_tell_of_access(&record);
}

/* The key's number, or 0 if there is no more room. */
static guint number_key(JournalKind kind, const char *key, gboolean *is_new)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(seen[kind], key));
    *is_new = number == 0 && g_hash_table_size(seen[kind]) < JOURNAL_LISTED;
    if (*is_new) {
        number = g_hash_table_size(seen[kind]) + 1;
        g_hash_table_insert(seen[kind], g_strdup(key), GUINT_TO_POINTER(number));
    }
    return number;
}

gboolean recorder_is_new(JournalKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *key = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gboolean is_new;
    number_key(kind, key, &is_new);
    return is_new;
}

char *recorder_spell_site(const JournalSite *site)
{
    return g_base64_encode((const guchar *)site, sizeof *site);
}

void recorder_begin_launch(JournalLaunch *launch)
{
    JournalStatus *status = recorder_status();
    g_strlcpy(status->kernel, launch->kernel, sizeof status->kernel);
    status->grid = launch->grid;
    status->block = launch->block;
    status->site = launch->site;
    status->blocks_done = status->line = 0;
    status->file[0] = '\0';
    launch->number = ++status->launches;
    status->is_running = TRUE;
}

void recorder_end_launch(const JournalLaunch *launch, gboolean must_be_listed)
{
    JournalStatus *status = recorder_status();
    status->blocks += dim3_volume(launch->grid);
    status->blocks_checked += launch->blocks_checked;
    status->blocks_compared += launch->blocks_compared;
    status->is_running = FALSE;
    gboolean is_first = recorder_is_new(JOURNAL_LAUNCH, "%s", launch->kernel);
    if (must_be_listed || is_first || launch->error || launch->number <= JOURNAL_LISTED)
        recorder_add((JournalRecord){.kind = JOURNAL_LAUNCH, .launch = *launch});
}

void recorder_add_failure(JournalFailure failure)
{
    recorder_status()->failures++;
    g_autofree char *site = recorder_spell_site(&failure.site);
    g_autofree char *key = g_strdup_printf("%d %s", failure.error, site);
    gboolean is_new;
    latest_failure.number = failure.number = number_key(JOURNAL_FAILURE, key, &is_new);
    latest_failure.error = failure.error;
    failure.error_name = error_name(failure.error);
    failure.error_text = error_text(failure.error);
    if (is_new)
        recorder_add((JournalRecord){.kind = JOURNAL_FAILURE, .failure = failure});
}

gboolean recorder_is_latest_failure(int error)
{
    return error == latest_failure.error;
}

void recorder_note_asked(int error)
{
    guint64 number = latest_failure.number;
    if (number && recorder_is_latest_failure(error) &&
        recorder_is_new(JOURNAL_ERROR_ASKED, "%" G_GUINT64_FORMAT, number))
        recorder_add((JournalRecord){.kind = JOURNAL_ERROR_ASKED, .error_asked.failure = number});
}
