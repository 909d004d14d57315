/* Lockstep's stand-in for the utility library of NVIDIA's SDK, up to CUDA 4. */
#pragma once

#include <helper_cuda.h>
#include <helper_functions.h>

enum CUTBoolean { CUTFalse, CUTTrue };

#define CUDA_SAFE_CALL(call) LOCKSTEP_CHECK(call)
#define CUDA_SAFE_CALL_NO_SYNC(call) LOCKSTEP_CHECK(call)
#define cutilSafeCall(call) LOCKSTEP_CHECK(call)
#define cutilSafeCallNoSync(call) LOCKSTEP_CHECK(call)
#define CUT_CHECK_ERROR(what) LOCKSTEP_CHECK_LAST(what)
#define cutilCheckMsg(what) LOCKSTEP_CHECK_LAST(what)

#define CUT_SAFE_CALL(call) lockstep_check_status(!(call), "false", #call, __FILE__, __LINE__)
#define CUT_SAFE_MALLOC(call) CUT_SAFE_CALL(call)
#define cutilCheckError(call) CUT_SAFE_CALL(call)
#define cutilSafeMalloc(call) CUT_SAFE_CALL(call)

#define CUT_DEVICE_INIT(...) LOCKSTEP_CHECK(cudaSetDevice(0))
#define CUT_CHECK_DEVICE() CUT_DEVICE_INIT()
#define cutilDeviceInit(...) CUT_DEVICE_INIT()
#define cutGetMaxGflopsDeviceId gpuGetMaxGflopsDeviceId
#define cutilDeviceSynchronize cudaDeviceSynchronize
#define cutilDeviceReset cudaDeviceReset
#define cutilSafeThreadSync() LOCKSTEP_CHECK(cudaDeviceSynchronize())
#define CUT_EXIT(...) exit(EXIT_SUCCESS)
#define cutilExit(...) exit(EXIT_SUCCESS)
#define cutFindFilePath sdkFindFilePath
#define cutFree free

/* Timers go by numbers from 1. Any other number gives one that is never read. */
inline std::vector<StopWatchInterface> &lockstep_timers()
{
    static std::vector<StopWatchInterface> timers(1);
    return timers;
}

inline StopWatchInterface &lockstep_timer(unsigned number)
{
    return lockstep_timers()[number < lockstep_timers().size() ? number : 0];
}

inline CUTBoolean cutCreateTimer(unsigned *number)
{
    *number = lockstep_timers().size();
    lockstep_timers().emplace_back();
    return CUTTrue;
}

inline CUTBoolean cutDeleteTimer(unsigned)
{
    return CUTTrue;
}
inline CUTBoolean cutStartTimer(unsigned n)
{
    return lockstep_timer(n).start(), CUTTrue;
}
inline CUTBoolean cutStopTimer(unsigned n)
{
    return lockstep_timer(n).stop(), CUTTrue;
}
inline CUTBoolean cutResetTimer(unsigned n)
{
    return lockstep_timer(n).reset(), CUTTrue;
}
inline float cutGetTimerValue(unsigned n)
{
    return lockstep_timer(n).getTime();
}
inline float cutGetAverageTimerValue(unsigned n)
{
    return lockstep_timer(n).getAverageTime();
}

inline CUTBoolean cutCheckCmdLineFlag(int argc, const char **argv, const char *name)
{
    return CUTBoolean(checkCmdLineFlag(argc, argv, name));
}

inline CUTBoolean cutGetCmdLineArgumenti(int argc, const char **argv, const char *name, int *value)
{
    if (checkCmdLineFlag(argc, argv, name))
        *value = getCmdLineArgumentInt(argc, argv, name);
    return cutCheckCmdLineFlag(argc, argv, name);
}

template <class T>
CUTBoolean cutComparefe(const T *want, const T *got, unsigned count, float epsilon)
{
    return CUTBoolean(compareData(want, got, count, epsilon, 0));
}

#define cutComparef(want, got, count) cutComparefe(want, got, count, 0)
#define cutComparei(want, got, count) cutComparefe(want, got, count, 0)
#define cutCompareL2fe(...) CUTBoolean(sdkCompareL2fe(__VA_ARGS__))
