/* Children: their limits, their confinement, and that none outlives its run. Every file and socket
 * that a child is kept from is one that the test has made. */
#include "program-tests.h"

#include "device/child/child.h"

#include <errno.h>
#include <gio/gio.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define FAR_OFF_SECONDS 3000
#define FOR_EVER "tail -f /dev/null"

typedef struct {
    ChildRequest request;
    ChildOutcome outcome;
    GString *output;
    Progress *progress; /* cancelled once there is a line of output */
    GError *error;
} Shell;

static void shell_clear(Shell *shell)
{
    g_string_free(shell->output, TRUE);
    g_clear_error(&shell->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shell, shell_clear)

static void receive(gpointer data, const char *bytes, gsize length, gboolean is_error)
{
    Shell *shell = data;
    g_string_append_len(shell->output, bytes, (gssize)length);
    if (shell->progress && bytes[length - 1] == '\n')
        progress_cancel(shell->progress);
}

/* Limits that are left at 0 are far off. */
static gboolean run_shell(Shell *shell, const char *script)
{
    ChildRequest *request = &shell->request;
    ChildLimits *limits = &request->limits;
    limits->seconds = limits->seconds ? limits->seconds : FAR_OFF_SECONDS;
    limits->memory_bytes = limits->memory_bytes ? limits->memory_bytes : 1 << 30;
    limits->output_bytes = limits->output_bytes ? limits->output_bytes : 1 << 20;
    request->arguments = (const char *[]){"/bin/bash", "-c", script, NULL};
    request->receive = receive;
    request->data = shell;
    shell->output = g_string_new(NULL);
    return child_run(request, shell->progress, &shell->outcome, &shell->error);
}

static void test_streams_and_status(void)
{
    g_auto(Shell) shell = {.request = {.input = "6 7\n", .name = "named"}};
    g_assert_true(run_shell(&shell, "read a b; echo $0 $((a * b)); exit 5"));
    g_assert_cmpstr(shell.output->str, ==, "named 42\n");
    g_assert_cmpint(shell.outcome.ending, ==, CHILD_EXITED);
    g_assert_cmpint(shell.outcome.code, ==, 5);

    g_auto(Shell) crashing = {0};
    g_assert_true(run_shell(&crashing, "kill -SEGV $$"));
    g_assert_cmpint(crashing.outcome.ending, ==, CHILD_SIGNALLED);
    g_assert_cmpint(crashing.outcome.code, ==, SIGSEGV);
}

static void test_missing_command(void)
{
    ChildRequest request = {.arguments = (const char *[]){"no-such-command", NULL},
                            .limits = {.seconds = FAR_OFF_SECONDS, .memory_bytes = 1 << 30}};
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(child_collect(&request, NULL, output, &(ChildOutcome){0}, &error));
    g_assert_nonnull(strstr(error->message, "no-such-command"));
}

static void test_errors_follow_output(void)
{
    const char *script = "printf 'half a ' >&2; sleep 0.1; echo result; sleep 0.1; echo line >&2";
    ChildRequest request = {
        .arguments = (const char *[]){"/bin/bash", "-c", script, NULL},
        .limits = {.seconds = FAR_OFF_SECONDS, .memory_bytes = 1 << 30, .output_bytes = 100},
    };
    g_autoptr(GString) output = g_string_new(NULL);
    g_assert_true(child_collect(&request, NULL, output, &(ChildOutcome){0}, NULL));
    g_assert_cmpstr(output->str, ==, "result\nhalf a line\n");
}

static void test_limits(void)
{
    static const struct {
        ChildLimits limits;
        const char *script;
        ChildEnding ending;
    } cases[] = {
        {{.seconds = 0.1}, "trap '' ABRT; " FOR_EVER, CHILD_OUT_OF_TIME},
        {{.output_bytes = 1000}, "yes", CHILD_FLOODED},
        {{.memory_bytes = 20 << 20},
         "x=$(head -c 30000000 /dev/zero | tr '\\0' a); " FOR_EVER "; echo $x",
         CHILD_OUT_OF_MEMORY},
        {{0}, "for i in {1..300}; do " FOR_EVER " & done; wait", CHILD_TOO_MANY_PROCESSES},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Shell) shell = {.request = {.limits = cases[i].limits, .last_signal = SIGABRT}};
        g_assert_true(run_shell(&shell, cases[i].script));
        g_assert_cmpint(shell.outcome.ending, ==, cases[i].ending);
        if (cases[i].ending == CHILD_FLOODED)
            g_assert_cmpuint(shell.output->len, ==, 1000);
    }
}

static void assert_is_gone(const char *process)
{
    pid_t number = (pid_t)g_ascii_strtoll(process, NULL, 10);
    g_assert_cmpint(number, >, 1);
    g_assert_cmpint(kill(number, 0), ==, -1);
    g_assert_cmpint(errno, ==, ESRCH);
}

/* It is in a session of its own, and an orphan, by the time that its number is printed. */
#define START_DAEMON "echo $(setsid -f bash -c 'echo $$; exec " FOR_EVER " >/dev/null 2>&1')"

static void test_daemon_ends_with_its_parent(void)
{
    g_auto(Shell) shell = {0};
    g_assert_true(run_shell(&shell, START_DAEMON));
    g_assert_true(child_succeeded(&shell.outcome));
    assert_is_gone(shell.output->str);
}

static void test_cancel(void)
{
    g_autoptr(Progress) progress = progress_new(NULL, NULL);
    g_auto(Shell) shell = {.progress = progress};
    g_assert_false(run_shell(&shell, START_DAEMON "; " FOR_EVER));
    g_assert_error(shell.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    assert_is_gone(shell.output->str);
}

/* Whether a script succeeds when it is confined to `folder`/work. It must succeed when it is not.
 */
static gboolean is_allowed(const char *folder, const char *script, ConfinementGaps *gaps)
{
    g_autofree char *work = g_build_filename(folder, "work", NULL);
    g_autoptr(Confinement) confinement = confinement_new();
    g_assert_true(confinement_allow_writing(confinement, work));
    g_auto(Shell) confined = {.request = {.folder = work, .confinement = confinement}};
    g_auto(Shell) free = {.request = {.folder = work}};
    g_assert_true(run_shell(&confined, script) && run_shell(&free, script));
    g_assert_true(child_succeeded(&free.outcome));
    *gaps = confined.outcome.gaps;
    return child_succeeded(&confined.outcome);
}

static void test_files(void)
{
    g_autoptr(TemporaryFolder) folder = folder_with("work/own", "1", "other", "2", NULL);
    ConfinementGaps gaps;
    g_assert_true(is_allowed(folder, "mkdir -p a && cat own >a/b && cat a/b >/dev/null", &gaps));
    if (gaps & (GAP_FILES | GAP_NETWORK)) {
        g_test_skip("this system cannot confine");
        return;
    }
    static const char *const scripts[] = {
        "cat ../other",         "ls ..",    "echo 3 >../new",     "echo 3 >>../other",
        "ln -sf ../other link", "cat link", "chmod 644 ../other", "ln -f ../other hard",
        "rm ../other",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++)
        g_assert_false(is_allowed(folder, scripts[i], &gaps));
    /* Signal 0 only asks whether one could be sent. */
    g_assert_cmpint(is_allowed(folder, "kill -0 $PPID", &gaps), ==, (gaps & GAP_SIGNALS) != 0);
}

static void assert_network_is_confined(ConfinementGaps *gaps)
{
    g_autoptr(TemporaryFolder) folder = folder_with("work/own", "", NULL);
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    g_assert_true(g_socket_listener_add_address(listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    g_autofree char *script =
        g_strdup_printf("echo >/dev/tcp/127.0.0.1/%d",
                        g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    gboolean connects = is_allowed(folder, script, gaps);
    g_assert_cmpint(connects, ==, (*gaps & GAP_NETWORK) != 0);
}

static void test_network(void)
{
    assert_network_is_confined(&(ConfinementGaps){0});
}

/* Makes this process's kernel look like one from before Landlock. */
static gboolean hide_landlock(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {.len = G_N_ELEMENTS(steps), .filter = steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/* A filter stays with the thread that it was set on, and with what that starts. */
static gpointer run_without_landlock(gpointer gaps)
{
    if (hide_landlock())
        assert_network_is_confined(gaps);
    return NULL;
}

static void test_old_kernel(void)
{
    ConfinementGaps gaps = GAP_NETWORK;
    g_thread_join(g_thread_new("old kernel", run_without_landlock, &gaps));
    if (gaps & GAP_NETWORK) {
        g_test_skip("this system has no seccomp");
        return;
    }
    g_assert_cmpint(gaps, ==, GAP_FILES | GAP_SIGNALS);
    g_autoptr(GPtrArray) sentences = confinement_describe_gaps(gaps);
    g_assert_cmpuint(sentences->len, ==, 2);
    g_assert_nonnull(strstr(sentences->pdata[0], "any file"));
}

static void test_personal_folders(void)
{
    g_autofree char *project = g_build_filename(g_get_home_dir(), "project", NULL);
    g_autoptr(Confinement) confinement = confinement_new();
    g_assert_false(confinement_allow_writing(confinement, g_get_home_dir()));
    g_assert_false(confinement_allow_reading(confinement, "/"));
    g_assert_true(confinement_allow_writing(confinement, project));
}

void add_child_tests(void)
{
    g_test_add_func("/child/streams-and-status", test_streams_and_status);
    g_test_add_func("/child/missing-command", test_missing_command);
    g_test_add_func("/child/errors-follow-output", test_errors_follow_output);
    g_test_add_func("/child/limits", test_limits);
    g_test_add_func("/child/daemon-ends-with-its-parent", test_daemon_ends_with_its_parent);
    g_test_add_func("/child/cancel", test_cancel);
    g_test_add_func("/child/files", test_files);
    g_test_add_func("/child/network", test_network);
    g_test_add_func("/child/old-kernel", test_old_kernel);
    g_test_add_func("/child/personal-folders", test_personal_folders);
}
