/* lockstep-warden: starts one command confined, watches its memory, and outlives all that it
 * starts. protocol.h has the command line. */
#include "warden.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A core touches about 100 MB of new memory in this time. */
#define MILLISECONDS_BETWEEN_COUNTS 50

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(resource, &(struct rlimit){.rlim_cur = most, .rlim_max = most});
}

static char **find_command(char **rules)
{
    for (char **word = rules; *word; word++) {
        if (strcmp(*word, "--") == 0)
            return word + 1;
        if (word[1] && (strcmp(*word, "read") == 0 || strcmp(*word, "write") == 0))
            word++;
    }
    return NULL;
}

static _Noreturn void become_command(char **rules, char **command, WardenReport *report)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, WARDEN_MOST_FILE_BYTES);
    if (strcmp(rules[0], "confine") == 0) {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        report->gaps = confine_files(rules);
        report->gaps |= confine_system_calls();
    }
    execvp(command[0], command + 1);
    report->start_error = errno;
    _exit(EXIT_FAILURE);
}

/* Collects adopted orphans too, which would otherwise count as processes. */
static bool has_ended(pid_t command, int *wait_status)
{
    for (pid_t ended; (ended = waitpid(-1, wait_status, WNOHANG)) > 0;)
        if (ended == command)
            return true;
    return false;
}

static WardenEnding watch(pid_t command, int signals, uint64_t most_memory, int *wait_status)
{
    while (!has_ended(command, wait_status)) {
        struct pollfd events[] = {{.fd = WARDEN_LIFELINE_FD, .events = POLLIN},
                                  {.fd = signals, .events = POLLIN}};
        poll(events, COUNT_OF(events), MILLISECONDS_BETWEEN_COUNTS);
        if (events[0].revents) {
            unsigned char number;
            if (read(WARDEN_LIFELINE_FD, &number, 1) != 1)
                return WARDEN_DISMISSED;
            kill(command, number);
        }
        struct signalfd_siginfo received;
        if (events[1].revents && read(signals, &received, sizeof received) > 0 &&
            received.ssi_signo != SIGCHLD)
            return WARDEN_DISMISSED;

        Census census = descendants_count();
        if (census.processes > WARDEN_MOST_PROCESSES)
            return WARDEN_TOO_MANY_PROCESSES;
        if (census.memory_bytes > most_memory)
            return WARDEN_OUT_OF_MEMORY;
    }
    return WARDEN_COMMAND_ENDED;
}

int main(int argc, char **argv)
{
    char **command = argc > 2 ? find_command(argv + 2) : NULL;
    if (!command || !command[0] || !command[1] ||
        fcntl(WARDEN_LIFELINE_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("lockstep-warden is started by Lockstep, and has no use on its own.\n", stderr);
        return EXIT_FAILURE;
    }
    /* Ctrl+C is for Lockstep, and a session of its own can still read the terminal. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    int signals = signalfd(-1, &all, SFD_CLOEXEC);

    /* The child shares this until it becomes the command, which therefore cannot alter it. */
    WardenReport *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = signals < 0 || report == MAP_FAILED ? -1 : fork();
    if (child < 0) {
        perror("lockstep-warden");
        return EXIT_FAILURE;
    }
    if (child == 0)
        become_command(argv + 2, command, report);

    report->ending = watch(child, signals, strtoull(argv[1], NULL, 10), &report->wait_status);
    kill(-child, SIGKILL);
    descendants_end();
    return write(WARDEN_LIFELINE_FD, report, sizeof *report) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
