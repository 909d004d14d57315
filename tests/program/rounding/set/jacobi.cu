// A solver that watches its own progress, by comparing each step with the one before.
#include "set.h"
#include <cstring>
const int N = 48, STEPS = 25;
__global__ void sweep(const float *a, const float *b, const float *x, float *next) {
  float rest = b[THREAD];
  for (int j = 0; j < N; j++)
    if (j != THREAD) rest -= a[THREAD * N + j] * x[j]; // slip: a[THREAD * N + j] => a[j * N + THREAD]
  next[THREAD] = rest / a[THREAD * N + THREAD];
}
int main() {
  static float a[N * N], b[N], got[N], last[N], want[N];
  for (int i = 0; i < N * N; i++) a[i] = i % (N + 1) ? uniform() : 2 * N;
  for (int i = 0; i < N; i++) want[i] = uniform(1, 2);
  for (int i = 0; i < N * N; i++) b[i / N] += a[i] * want[i % N];
  float *da = to_gpu(a, N * N), *db = to_gpu(b, N), *x[] = {zeros_on_gpu<float>(N), zeros_on_gpu<float>(N)};
  for (int s = 0; s < STEPS; s++) {
    memcpy(last, got, sizeof got);
    sweep<<<1, N>>>(da, db, x[s % 2], x[1 - s % 2]);
    from_gpu(got, x[1 - s % 2], N);
    float change = 0;
    for (int i = 0; i < N; i++) change += fabsf(got[i] - last[i]);
    printf("step %d: change %g\n", s, change);
  }
  return check(got, want, N, 1e-8);
}
