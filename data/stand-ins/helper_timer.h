/* Lockstep's stand-in for the header of this name in NVIDIA's samples. Times are milliseconds. */
#pragma once

#include <time.h>

class StopWatchInterface
{
    double started = 0, total = 0;
    int laps = 0;
    bool is_running = false;

    static double now()
    {
        timespec time;
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1e3 + time.tv_nsec * 1e-6;
    }

  public:
    void start()
    {
        started = now(), is_running = true;
    }
    void stop()
    {
        total = getTime(), laps++, is_running = false;
    }
    void reset()
    {
        started = now(), total = 0, laps = 0;
    }
    float getTime()
    {
        return (float)(total + (is_running ? now() - started : 0));
    }
    float getAverageTime()
    {
        return laps ? (float)(total / laps) : 0;
    }
};

typedef StopWatchInterface **LockstepTimer;
inline bool sdkCreateTimer(LockstepTimer t)
{
    return *t = new StopWatchInterface, true;
}
inline bool sdkDeleteTimer(LockstepTimer t)
{
    return delete *t, *t = NULL, true;
}
inline bool sdkStartTimer(LockstepTimer t)
{
    return *t ? (*t)->start() : void(), true;
}
inline bool sdkStopTimer(LockstepTimer t)
{
    return *t ? (*t)->stop() : void(), true;
}
inline bool sdkResetTimer(LockstepTimer t)
{
    return *t ? (*t)->reset() : void(), true;
}
inline float sdkGetTimerValue(LockstepTimer t)
{
    return *t ? (*t)->getTime() : 0;
}
inline float sdkGetAverageTimerValue(LockstepTimer t)
{
    return *t ? (*t)->getAverageTime() : 0;
}
