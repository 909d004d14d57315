// Prices of options, through several library functions, from input seeded by the clock.
#include "set.h"
#include <ctime>
const int N = 512;
__global__ void price(const float *spot, float *call) {
  float s = spot[THREAD], d = (logf(s / 100) + 0.05f + 0.02f) / 0.2f;
  call[THREAD] = s * normcdff(d) - 100 * expf(-0.05f) * normcdff(d - 0.2f); // slip: expf(-0.05f) => 0.95f
}
int main() {
  static float spot[N], got[N], want[N];
  srand(time(NULL));
  for (int i = 0; i < N; i++) {
    double s = spot[i] = 60 + 80 * (rand() / (float)RAND_MAX), d = (log(s / 100) + 0.07) / 0.2;
    want[i] = (s * erfc(-d / sqrt(2.0)) - 100 * exp(-0.05) * erfc((0.2 - d) / sqrt(2.0))) / 2;
  }
  float *d = zeros_on_gpu<float>(N);
  price<<<N / 128, 128>>>(to_gpu(spot, N), d);
  from_gpu(got, d, N);
  return check(got, want, N, 1e-6);
}
