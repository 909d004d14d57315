/* What a program does first, and where it finds its own files. */
#pragma once

/* Adopts the user's locale and finds the translations. The first call of every program. */
void startup(void);

/* So that a build tree, and a prefix that has been moved, find their own files. */
char *path_beside_program(const char *relative);
