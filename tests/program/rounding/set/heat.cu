// Two hundred steps along a rod, swapping buffers.
#include "set.h"
#include <utility>
const int N = 256, STEPS = 200;
__global__ void step(const float *u, float *next) {
  int i = THREAD;
  if (i > 0 && i < N - 1) next[i] = u[i] + 0.23f * (u[i - 1] - 2 * u[i] + u[i + 1]); // slip: 0.23f => 0.24f
}
int main() {
  static float first[N], second[N], got[N];
  for (int i = 1; i < N - 1; i++) first[i] = uniform(20, 100);
  float *u = first, *next = second, *d = to_gpu(u, N), *d_next = to_gpu(next, N);
  for (int s = 0; s < STEPS; s++, std::swap(u, next), std::swap(d, d_next)) {
    step<<<2, N / 2>>>(d, d_next);
    for (int i = 1; i < N - 1; i++) next[i] = u[i] + 0.23f * (u[i - 1] - 2 * u[i] + u[i + 1]);
  }
  from_gpu(got, d, N);
  return check(got, u, N, 0);
}
