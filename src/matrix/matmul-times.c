/* Repeats a short run, and keeps the median of each of its times. */
#include "matrix/matmul-times.h"

/* Repeats end at whichever of these comes first, so that they never keep the user waiting. */
#define SECONDS_WORTH_REPEATING 0.1
#define MOST_REPEATS 7

void insert_sorted(double *sorted, guint count, double value)
{
    for (; count > 0 && sorted[count - 1] > value; count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = value;
}

gboolean matmul_times_measure(TimedRun run, gpointer data, MatmulTimes *times, GError **error)
{
    MatmulTimes first = {0};
    if (!run(data, &first, error))
        return FALSE;
    if (!times)
        return TRUE;

    double copy_in[MOST_REPEATS], kernel[MOST_REPEATS], copy_out[MOST_REPEATS];
    guint count = 0;
    for (double spent = matmul_times_total(first);
         spent < SECONDS_WORTH_REPEATING && count < MOST_REPEATS; count++) {
        MatmulTimes repeat = {0};
        if (!run(data, &repeat, error))
            return FALSE;
        insert_sorted(copy_in, count, repeat.copy_in);
        insert_sorted(kernel, count, repeat.kernel);
        insert_sorted(copy_out, count, repeat.copy_out);
        spent += matmul_times_total(repeat);
    }
    *times = count ? (MatmulTimes){.copy_in = copy_in[count / 2],
                                   .kernel = kernel[count / 2],
                                   .copy_out = copy_out[count / 2],}
                   : first;
    return TRUE;
}
