// The textbook's one-pass formula, which cancels.
#include "set.h"
const int SETS = 32, N = 100;
__global__ void variance(const float *x, float *out) {
  float sum = 0, squares = 0;
  for (int i = 0; i < N; i++) {
    float value = x[THREAD * N + i];
    sum += value;
    squares += value * value; // squares
  }
  float mean = sum / N;
  out[THREAD] = squares / N - mean * mean; // slip: squares / N => squares / (N - 1)
}
int main() {
  static float x[SETS * N], means[SETS], got[SETS], want[SETS];
  for (int i = 0; i < SETS * N; i++) means[i / N] += (x[i] = uniform(49, 51)) / N;
  for (int i = 0; i < SETS * N; i++) want[i / N] += (x[i] - means[i / N]) * (x[i] - means[i / N]) / N;
  float *d = zeros_on_gpu<float>(SETS);
  variance<<<1, SETS>>>(to_gpu(x, SETS * N), d);
  from_gpu(got, d, SETS);
  return check(got, want, SETS, 1e-4);
}
