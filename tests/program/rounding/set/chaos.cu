// A chaotic map, long enough for floats to lose every digit, and doubles too.
#include "set.h"
const int N = 64, STEPS = 300;
__global__ void iterate(float *v, float c) {
  float x = v[THREAD];
  for (int s = 0; s < STEPS; s++) x = x * x + c; // slip: s = 0 => s = 1
  v[THREAD] = x;
}
int main() {
  float got[N], want[N], c = -1.9f;
  for (float &x : want) x = uniform(0.1f, 0.9f);
  float *d = to_gpu(want, N);
  iterate<<<1, N>>>(d, c);
  from_gpu(got, d, N);
  for (float &x : want)
    for (int s = 0; s < STEPS; s++) x = x * x + c;
  return check(got, want, N, 1e-3);
}
