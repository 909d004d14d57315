// Normalises each row, with the reciprocal root.
#include "set.h"
const int ROWS = 32, N = 64;
__global__ void normalise(float *x) {
  x += THREAD * N;
  float mean = 0, spread = 0;
  for (int i = 0; i < N; i++) mean += x[i] / N;
  for (int i = 0; i < N; i++) spread += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrtf(spread / N + 1e-5f); // slip: 1e-5f => 1e-3f
  for (int i = 0; i < N; i++) x[i] = (x[i] - mean) * scale;
}
int main() {
  static float x[ROWS * N], want[ROWS * N], means[ROWS], spreads[ROWS];
  for (int i = 0; i < ROWS * N; i++) means[i / N] += x[i] = uniform(1, 3);
  for (int i = 0; i < ROWS * N; i++) spreads[i / N] += powf(want[i] = x[i] - means[i / N] / N, 2);
  for (int i = 0; i < ROWS * N; i++) want[i] /= sqrtf(spreads[i / N] / N + 1e-5f);
  float *d = to_gpu(x, ROWS * N);
  normalise<<<1, ROWS>>>(d);
  from_gpu(x, d, ROWS * N);
  return check(x, want, ROWS * N, 1e-7);
}
