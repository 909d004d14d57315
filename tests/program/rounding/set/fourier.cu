// Fast sines of large angles.
#include "set.h"
const int N = 128;
__global__ void transform(const float *x, float *real) {
  float sum = 0;
  for (int t = 0; t < N; t++) sum += x[t] * __cosf(2 * (float)M_PI * THREAD * t / N); // slip: (float)M_PI => 3.1415f
  real[THREAD] = sum;
}
int main() {
  static float x[N], got[N], want[N];
  for (float &each : x) each = uniform(-1, 1);
  for (int i = 0; i < N * N; i++) want[i / N] += x[i % N] * cos(2 * M_PI * (i / N * (i % N) % N) / N);
  float *d = zeros_on_gpu<float>(N);
  transform<<<1, N>>>(to_gpu(x, N), d);
  from_gpu(got, d, N);
  return check(got, want, N, 1e-5);
}
