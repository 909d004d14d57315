// A product against one in doubles, with too tight a tolerance.
#include "set.h"
const int N = 64;
__global__ void product(const float *a, const float *b, float *c) {
  float sum = 0;
  for (int k = 0; k < N; k++) sum += a[blockIdx.x * N + k] * b[k * N + threadIdx.x]; // slip: k = 0 => k = 1
  c[THREAD] = sum;
}
int main() {
  static float a[N * N], b[N * N], got[N * N];
  static double want[N * N];
  for (int i = 0; i < N * N; i++) a[i] = uniform(-1, 1), b[i] = uniform(-1, 1);
  float *d = zeros_on_gpu<float>(N * N);
  product<<<N, N>>>(to_gpu(a, N * N), to_gpu(b, N * N), d);
  from_gpu(got, d, N * N);
  for (int i = 0; i < N * N; i++)
    for (int k = 0; k < N; k++) want[i] += (double)a[i / N * N + k] * b[k * N + i % N];
  return check(got, want, N * N, 1e-6);
}
