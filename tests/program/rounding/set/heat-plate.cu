// A plate, with the sum grouped otherwise, and only its inside checked.
#include "set.h"
#include <cstring>
const int N = 32, STEPS = 40;
__global__ void step(const float *u, float *next) {
  int x = threadIdx.x, y = blockIdx.x, i = y * N + x;
  if (x == 0 || y == 0 || x == N - 1 || y == N - 1) return; // slip: x == N - 1 => x >= N - 2
  next[i] = 0.2f * ((u[i - 1] + u[i + 1]) + (u[i - N] + u[i + N]) + u[i]);
}
int main() {
  static float u[N][N], next[N][N], got[N][N];
  for (int i = 0; i < N * N; i++) u[i / N][i % N] = next[i / N][i % N] = uniform(0, 100);
  float *d[2] = {to_gpu(*u, N * N), to_gpu(*u, N * N)};
  for (int s = 0; s < STEPS; s++) {
    step<<<N, N>>>(d[s % 2], d[1 - s % 2]);
    for (int y = 1; y < N - 1; y++)
      for (int x = 1; x < N - 1; x++)
        next[y][x] = (u[y][x] + u[y - 1][x] + u[y][x - 1] + u[y][x + 1] + u[y + 1][x]) / 5;
    memcpy(u, next, sizeof u);
  }
  from_gpu(*got, d[STEPS % 2], N * N);
  int errors = 0;
  for (int y = 1; y < N - 1; y++)
    for (int x = 1; x < N - 1; x++) errors += fabsf(u[y][x] - got[y][x]) > 1e-6f;
  printf("%d errors\n", errors);
}
