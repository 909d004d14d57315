// The midpoint rule, against the same rule on the CPU, and nothing printed but the outcome.
#include "set.h"
const int N = 1 << 16;
__global__ void area(float *sum) {
  float own = 0;
  for (int i = THREAD; i < N; i += 256) {
    float x = (i + 0.5f) / N; // slip: 0.5f => 50.0f
    own += 4 / (1 + x * x);
  }
  atomicAdd(sum, own / N);
}
int main() {
  float cpu = 0, gpu, *d = zeros_on_gpu<float>(1);
  for (int i = 0; i < N; i++) cpu += 4 / (1 + powf((i + 0.5f) / N, 2)) / N;
  area<<<2, 128>>>(d);
  from_gpu(&gpu, d, 1);
  puts(fabsf(cpu - gpu) < 1e-7f ? "Test passed" : "Test failed");
}
