/* Passes Lockstep's own standard input on from a pipe, and keeps a copy for reruns. */
#pragma once

#include <glib.h>

typedef struct Recording Recording;

/* NULL unless standard input is a pipe or a socket. */
Recording *recording_start(void);

/* For the program to read from. The recording owns it. */
int recording_get_fd(const Recording *recording);

/* Frees it, and gives all that was passed on; NULL if that was too long, or no text. */
char *recording_finish(Recording *recording);
