/* Counts and ends the warden's descendants. The warden adopts every orphan among them, so one that
 * turns itself into a daemon is still found by following /proc's lists of children. */
#include "warden.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void (*Visit)(pid_t process, void *data);

static void visit_children(pid_t parent, Visit visit, void *data)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/task", parent);
    DIR *threads = opendir(path);
    if (!threads)
        return;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        snprintf(path, sizeof path, "/proc/%d/task/%s/children", parent, thread->d_name);
        FILE *list = thread->d_name[0] == '.' ? NULL : fopen(path, "re");
        if (!list)
            continue;
        for (pid_t child; fscanf(list, "%d", &child) == 1;)
            visit(child, data);
        fclose(list);
    }
    closedir(threads);
}

/* Pages in use, not addresses: CUDA and the sanitizers reserve terabytes of those. */
static uint64_t resident_bytes(pid_t process)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    unsigned long pages;
    bool is_read = fscanf(file, "%*u %lu", &pages) == 1;
    fclose(file);
    return is_read ? pages * (uint64_t)getpagesize() : 0;
}

static void count(pid_t process, void *data)
{
    Census *census = data;
    if (census->processes > WARDEN_MOST_PROCESSES)
        return;
    census->processes++;
    census->memory_bytes += resident_bytes(process);
    visit_children(process, count, census);
}

Census descendants_count(void)
{
    Census census = {0};
    visit_children(getpid(), count, &census);
    return census;
}

/* Its group goes with it, which catches a family that forks faster than it can be listed. */
static void end(pid_t process, void *ended)
{
    pid_t group = getpgid(process);
    if (group > 0 && group != getpgrp())
        kill(-group, SIGKILL);
    *(unsigned *)ended += kill(process, SIGKILL) == 0;
}

void descendants_end(void)
{
    /* Each round's orphans are the next round's children. */
    for (unsigned ended = 1; ended > 0;) {
        ended = 0;
        visit_children(getpid(), end, &ended);
        for (unsigned i = 0; i < ended; i++)
            if (wait(NULL) < 0 && errno == ECHILD)
                return;
    }
}
