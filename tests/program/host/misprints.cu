// Formats that do not fit. Those that print what was meant all the same have no marker.
#include <cstdio>

__global__ void show(long long count, float share)
{
    printf("%d\n", share); // kernel float
    printf("%d %f\n", count, share); // kernel width
    printf("%lld\n", threadIdx.x); // kernel narrow
    printf("%f %f\n", share); // kernel missing
    printf("%d %lu %g %p\n", threadIdx.x, count, share, &share);
}

void tell(int count, size_t bytes, float *data)
{
    printf("%f\n", count); // host whole
    printf("%d\n", *data); // host float
    printf("%f\n", data); // host pointer
    printf("%s\n", count); // host text
    printf("%d %d\n", count); // host missing
    printf("%d %x %lf\n", bytes, data, *data);
    printf("%d\n", count, count);
}

int main() {}
