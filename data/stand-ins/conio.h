/* Lockstep's stand-in for the console header of DOS and Windows. A key is a character of standard
 * input, but nothing waits for one at a terminal: programs ask only to keep their window open. */
#pragma once

#include <stdio.h>
#include <unistd.h>

static inline int getch(void)
{
    return isatty(STDIN_FILENO) ? '\n' : getchar();
}

static inline int kbhit(void)
{
    return 1;
}

static inline void clrscr(void)
{
}

#define _getch getch
#define getche getch
#define _getche getch
#define _kbhit kbhit
