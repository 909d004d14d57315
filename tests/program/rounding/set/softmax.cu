// Each row's softmax, with the fast exponential.
#include "set.h"
const int ROWS = 32, N = 200;
__global__ void softmax(const float *x, float *y) {
  x += THREAD * N, y += THREAD * N;
  float top = -INFINITY, sum = 0;
  for (int i = 0; i < N; i++) top = fmaxf(top, x[i]);
  for (int i = 0; i < N; i++) sum += y[i] = __expf(x[i] - top);
  for (int i = 0; i < N; i++) y[i] /= sum; // slip: /= sum => /= sum + 0.01f
}
int main() {
  static float x[ROWS * N], got[ROWS * N], want[ROWS * N], sums[ROWS];
  for (int i = 0; i < ROWS * N; i++) sums[i / N] += want[i] = expf(x[i] = uniform(-20, 20));
  for (int i = 0; i < ROWS * N; i++) want[i] /= sums[i / N];
  float *d = zeros_on_gpu<float>(ROWS * N);
  softmax<<<1, ROWS>>>(to_gpu(x, ROWS * N), d);
  from_gpu(got, d, ROWS * N);
  return check(got, want, ROWS * N, 1e-6);
}
