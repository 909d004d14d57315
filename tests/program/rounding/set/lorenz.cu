// A chaotic flow, for a time in which a few digits go.
#include "set.h"
const int N = 32, STEPS = 600;
__global__ void step(float *x, float *y, float *z) {
  float a = x[THREAD], b = y[THREAD], c = z[THREAD];
  x[THREAD] = a + 0.005f * 10 * (b - a);
  y[THREAD] = b + 0.005f * (a * (28 - c) - b);
  z[THREAD] = c + 0.005f * (a * b - 8.0f / 3 * c); // slip: 8.0f / 3 => 2.67f
}
int main() {
  static float x[N], y[N], z[N], got[N];
  for (int i = 0; i < N; i++) x[i] = uniform(-5, 5), y[i] = uniform(-5, 5), z[i] = uniform(20, 30);
  float *dx = to_gpu(x, N), *dy = to_gpu(y, N), *dz = to_gpu(z, N);
  for (int s = 0; s < STEPS; s++) {
    step<<<1, N>>>(dx, dy, dz);
    for (int i = 0; i < N; i++) {
      float vx = 10 * (y[i] - x[i]), vy = 28 * x[i] - x[i] * z[i] - y[i], vz = x[i] * y[i] - 8 * z[i] / 3;
      x[i] += vx / 200, y[i] += vy / 200, z[i] += vz / 200;
    }
  }
  from_gpu(got, dz, N);
  return check(got, z, N, 1e-6);
}
