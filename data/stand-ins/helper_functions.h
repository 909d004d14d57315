/* Lockstep's stand-in for the header of this name in NVIDIA's samples. It reads no images. */
#pragma once

#include <fstream>
#include <helper_string.h>
#include <helper_timer.h>
#include <lockstep-usual.h>

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* Whether all values are within `epsilon`, or all but a share below `threshold`. */
template <class T, class S>
bool compareData(const T *want, const T *got, unsigned count, S epsilon, float threshold)
{
    unsigned misses = 0;
    for (unsigned i = 0; i < count; i++)
        misses += !(fabs((double)want[i] - (double)got[i]) <= epsilon);
    return misses == 0 || misses < count * threshold;
}

/* Whether the error's length is below `epsilon` of the reference's. */
inline bool sdkCompareL2fe(const float *want, const float *got, unsigned count, float epsilon)
{
    double error = 0, size = 0;
    for (unsigned i = 0; i < count; i++) {
        error += ((double)want[i] - got[i]) * ((double)want[i] - got[i]);
        size += (double)want[i] * want[i];
    }
    return sqrt(error) < epsilon * sqrt(size);
}
