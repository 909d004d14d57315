/* What the stand-ins' error macros come down to: say which call failed, and end the program. */
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static inline void lockstep_check_status(int status, const char *reason, const char *call,
                                         const char *file, int line)
{
    if (status == 0)
        return;
    fprintf(stderr, "%s:%d: %s failed with code %d: %s\n", file, line, call, status, reason);
    exit(EXIT_FAILURE);
}

static inline void lockstep_check(cudaError_t error, const char *call, const char *file, int line)
{
    if (error != cudaSuccess)
        lockstep_check_status(error, cudaGetErrorString(error), call, file, line);
}

#ifdef __cplusplus
/* The same macros are used on libraries' calls. */
template <class Status>
void lockstep_check(Status status, const char *call, const char *file, int line)
{
    lockstep_check_status((int)status, "a library's error", call, file, line);
}
#endif

#define LOCKSTEP_CHECK(call) lockstep_check((call), #call, __FILE__, __LINE__)
#define LOCKSTEP_CHECK_LAST(what) lockstep_check(cudaGetLastError(), what, __FILE__, __LINE__)
