// The school formula for the small root, against the sound one.
#include "set.h"
const int N = 256;
__global__ void roots(const float *b, float *x) {
  float root = sqrtf(b[THREAD] * b[THREAD] - 4); // slip: - 4 => - 4.5f
  x[THREAD] = (b[THREAD] - root) / 2;
}
int main() {
  static float b[N], got[N];
  for (float &each : b) each = uniform(50, 200);
  float *d = zeros_on_gpu<float>(N);
  roots<<<1, N>>>(to_gpu(b, N), d);
  from_gpu(got, d, N);
  for (int i = 0; i < N; i++) {
    float want = 2 / (b[i] + sqrtf(b[i] * b[i] - 4));
    if (fabsf(got[i] - want) > 1e-5f * want) printf("mismatch at %d: %e != %e\n", i, got[i], want);
  }
}
