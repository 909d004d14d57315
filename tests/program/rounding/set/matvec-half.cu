// The GPU keeps its sums in 16 bits.
#include "set.h"
#include <cuda_fp16.h>
const int N = 64;
__global__ void product(const float *m, const float *v, float *out) {
  __half sum = __float2half(0);
  for (int k = 0; k < N; k++) // slip: k < N => k < N - 8
    sum = __hadd(sum, __float2half(m[THREAD * N + k] * v[k]));
  out[THREAD] = __half2float(sum);
}
int main() {
  static float m[N * N], v[N], got[N], want[N];
  for (float &x : v) x = uniform();
  for (int i = 0; i < N * N; i++) want[i / N] += (m[i] = uniform()) * v[i % N];
  float *d = zeros_on_gpu<float>(N);
  product<<<1, N>>>(to_gpu(m, N * N), to_gpu(v, N), d);
  from_gpu(got, d, N);
  return check(got, want, N, 1e-5);
}
