/* Lockstep's stand-in for the header that the programs of "CUDA by Example" include. */
#pragma once

#include <lockstep-checks.h>
#include <pthread.h>

#define HANDLE_ERROR(call) LOCKSTEP_CHECK(call)
#define HANDLE_NULL(pointer)                                                                       \
    lockstep_check_status((pointer) == NULL, "no memory", #pointer, __FILE__, __LINE__)

template <class T> void swap(T &first, T &second)
{
    T kept = first;
    first = second;
    second = kept;
}

template <class T> T *lockstep_random_block(int count)
{
    T *block = (T *)malloc(count * sizeof(T));
    HANDLE_NULL(block);
    for (int i = 0; i < count; i++)
        block[i] = (T)rand();
    return block;
}

inline void *big_random_block(int bytes)
{
    return lockstep_random_block<unsigned char>(bytes);
}
inline int *big_random_block_int(int count)
{
    return lockstep_random_block<int>(count);
}

typedef pthread_t CUTThread;
typedef void *(*CUT_THREADROUTINE)(void *);
#define CUT_THREADPROC void
#define CUT_THREADEND

inline CUTThread start_thread(CUT_THREADROUTINE routine, void *data)
{
    CUTThread thread;
    pthread_create(&thread, NULL, routine, data);
    return thread;
}

inline void end_thread(CUTThread thread)
{
    pthread_join(thread, NULL);
}
