// The GPU has the sound formula, and the CPU the one that cancels.
#include "set.h"
const int N = 2000;
__global__ void variance(const float *x, float *out) {
  float mean = 0, spread = 0;
  for (int i = 0; i < N; i++) {
    float step = x[i] - mean;
    mean += step / (i + 1);
    spread += step * (x[i] - mean);
  }
  *out = spread / N; // slip: / N => / (N - 1)
}
int main() {
  static float x[N];
  float sum = 0, squares = 0, got, *d = zeros_on_gpu<float>(1);
  for (float &each : x) each = uniform(9, 11), sum += each, squares += each * each;
  variance<<<1, 1>>>(to_gpu(x, N), d);
  from_gpu(&got, d, 1);
  float want = squares / N - (sum / N) * (sum / N);
  printf("variance: reference %.7f, kernel %.7f\n", want, got);
  return fabs(want - got) > 1e-6;
}
