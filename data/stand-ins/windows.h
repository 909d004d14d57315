/* Lockstep's stand-in for the part of Windows' header that CUDA programs use: its clocks. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
typedef long long LONGLONG;
typedef union {
    LONGLONG QuadPart;
} LARGE_INTEGER;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER *ticks_a_second)
{
    ticks_a_second->QuadPart = 1000000000;
    return TRUE;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER *ticks)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    ticks->QuadPart = now.tv_sec * 1000000000LL + now.tv_nsec;
    return TRUE;
}

static inline DWORD GetTickCount(void)
{
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return (DWORD)(ticks.QuadPart / 1000000);
}

static inline void Sleep(DWORD milliseconds)
{
    usleep(milliseconds * 1000);
}
