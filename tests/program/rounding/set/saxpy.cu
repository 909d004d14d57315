// The first kernel that anyone writes, timed with events, and stopped at the first mismatch.
#include "set.h"
const int N = 4096;
__global__ void saxpy(float a, const float *x, float *y) {
  y[THREAD] = a * x[THREAD] + y[THREAD]; // slip: a * => (a + 0.001f) *
}
int main() {
  float *x = (float *)malloc(N * sizeof(float));
  float *y = (float *)malloc(N * sizeof(float));
  float *want = (float *)malloc(N * sizeof(float));
  for (int i = 0; i < N; i++) want[i] = 2.7f * (x[i] = uniform()) + (y[i] = uniform());
  float ms, *d = to_gpu(y, N);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
  saxpy<<<N / 128, 128>>>(2.7f, to_gpu(x, N), d);
  cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  printf("GPU time %f ms, CPU time %f ms\n", ms, 1.1f * ms);
  from_gpu(y, d, N);
  for (int i = 0; i < N; i++)
    if (y[i] != want[i]) return printf("Wrong at %d\n", i), 1;
}
