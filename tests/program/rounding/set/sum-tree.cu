// A tree in shared memory, and the host adds the blocks' sums.
#include "set.h"
const int N = 1 << 16;
__global__ void total(const float *v, float *sums) {
  __shared__ float part[256];
  int t = threadIdx.x;
  part[t] = v[THREAD];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0]; // slip: part[0] => part[0] - v[THREAD]
}
int main() {
  static float v[N], sums[N / 256];
  float cpu = 0, gpu = 0;
  for (float &x : v) cpu += x = uniform();
  float *d = zeros_on_gpu<float>(N / 256);
  total<<<N / 256, 256>>>(to_gpu(v, N), d);
  from_gpu(sums, d, N / 256);
  for (float x : sums) gpu += x;
  printf("CPU sum = %f\nGPU sum = %f\n", cpu, gpu);
  return fabs(cpu - gpu) > 1e-3;
}
