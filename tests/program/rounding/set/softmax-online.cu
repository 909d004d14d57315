// One pass that rescales its sum as it goes, for the logarithm of a sum of exponentials.
#include "set.h"
const int ROWS = 64, N = 300;
__global__ void log_sum(const float *x, float *y) {
  float top = x[THREAD], sum = 1;
  for (int i = 1; i < N; i++) {
    float value = x[i * ROWS + THREAD], next = fmaxf(top, value);
    sum = sum * expf(top - next) + expf(value - next); // slip: sum * expf(top - next) => sum
    top = next;
  }
  y[THREAD] = top + logf(sum);
}
int main() {
  static float x[ROWS * N], got[ROWS], want[ROWS];
  for (int i = 0; i < ROWS * N; i++) want[i % ROWS] += expf(x[i] = uniform(-2, 2));
  for (float &sum : want) sum = logf(sum);
  float *d = zeros_on_gpu<float>(ROWS);
  log_sum<<<1, ROWS>>>(to_gpu(x, ROWS * N), d);
  from_gpu(got, d, ROWS);
  return check(got, want, ROWS, 0);
}
