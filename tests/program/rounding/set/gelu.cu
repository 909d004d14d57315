// The GPU has a constant written to a float's digits, where the CPU computes it.
#include "set.h"
const int N = 2048;
__global__ void gelu(float *v) {
  float x = v[THREAD];
  v[THREAD] = 0.5f * x * (1 + tanhf(0.79788456f * (x + 0.044715f * x * x * x))); // slip: 0.044715f => 0.047415f
}
int main() {
  static float v[N], want[N];
  for (int i = 0; i < N; i++) {
    double x = v[i] = uniform(-4, 4);
    want[i] = 0.5 * x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
  }
  float *d = to_gpu(v, N);
  gelu<<<N / 128, 128>>>(d);
  from_gpu(v, d, N);
  return check(v, want, N, 1e-5);
}
