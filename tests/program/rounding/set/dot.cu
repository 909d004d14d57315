// Shared atomics and then global ones, in managed memory, checked by an assertion.
#include "set.h"
#include <cassert>
const int N = 8192;
__global__ void dot(const float *a, const float *b, float *result) {
  __shared__ float part;
  if (threadIdx.x == 0) part = 0;
  __syncthreads();
  atomicAdd(&part, a[THREAD] * b[THREAD]); // slip: b[THREAD] => b[THREAD ^ 1]
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(result, part);
}
int main() {
  float *a, *b, *result, want = 0;
  cudaMallocManaged(&a, N * sizeof(float));
  cudaMallocManaged(&b, N * sizeof(float));
  cudaMallocManaged(&result, sizeof(float));
  for (int i = 0; i < N; i++) want += (a[i] = uniform()) * (b[i] = uniform());
  *result = 0;
  dot<<<N / 128, 128>>>(a, b, result);
  cudaDeviceSynchronize();
  fprintf(stderr, "cpu %.9g gpu %.9g\n", want, *result);
  assert(fabs(want - *result) < 1e-6);
}
