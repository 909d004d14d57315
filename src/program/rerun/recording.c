/* A thread copies from one pipe to another, so the program gets its input as it comes. */
#include "program/rerun/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_BYTES (64 << 20)

struct Recording {
    int pipe[2], stop;
    GThread *thread;
    GString *text; /* NULL once it is too long */
};

/* FALSE if it is told to stop first. */
static gboolean wait_for(const Recording *recording, int fd, short events)
{
    struct pollfd watched[] = {{.fd = fd, .events = events},
                               {.fd = recording->stop, .events = POLLIN}};
    while (poll(watched, G_N_ELEMENTS(watched), -1) < 0 && errno == EINTR)
        continue;
    return watched[0].revents && !watched[1].revents;
}

static gpointer pass_on(gpointer data)
{
    Recording *recording = data;
    char chunk[PIPE_BUF]; /* a pipe that has room takes this much without blocking */
    while (wait_for(recording, recording->pipe[1], POLLOUT) &&
           wait_for(recording, STDIN_FILENO, POLLIN)) {
        ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count <= 0 || write(recording->pipe[1], chunk, count) != count)
            break;
        if (recording->text && g_string_append_len(recording->text, chunk, count)->len > MOST_BYTES)
            g_string_free(g_steal_pointer(&recording->text), TRUE);
    }
    close(recording->pipe[1]);
    return NULL;
}

Recording *recording_start(void)
{
    struct stat about;
    if (fstat(STDIN_FILENO, &about) != 0 || !(S_ISFIFO(about.st_mode) || S_ISSOCK(about.st_mode)))
        return NULL;
    g_autofree Recording *recording = g_new0(Recording, 1);
    if ((recording->stop = eventfd(0, EFD_CLOEXEC)) < 0)
        return NULL;
    if (pipe2(recording->pipe, O_CLOEXEC) != 0) {
        close(recording->stop);
        return NULL;
    }
    recording->text = g_string_new(NULL);
    recording->thread = g_thread_new("input", pass_on, recording);
    return g_steal_pointer(&recording);
}

int recording_get_fd(const Recording *recording)
{
    return recording->pipe[0];
}

char *recording_finish(Recording *recording)
{
    eventfd_write(recording->stop, 1);
    g_thread_join(recording->thread);
    close(recording->pipe[0]);
    close(recording->stop);
    GString *text = recording->text;
    g_free(recording);
    return text ? g_string_free(text, strlen(text->str) != text->len) : NULL;
}
