// Whole numbers that hang on a comparison.
#include "set.h"
#include <cstring>
const int N = 96;
__host__ __device__ int escape(int pixel, float bound) {
  float cx = -0.75f + pixel % N * 0.001f, cy = 0.1f + pixel / N * 0.001f, x = 0, y = 0;
  int count = 0;
  for (; count < 200 && x * x + y * y < bound; count++) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next;
  }
  return count;
}
__global__ void draw(int *counts) {
  counts[THREAD] = escape(THREAD, 4); // slip: , 4 => , 2
}
int main() {
  static int got[N * N], want[N * N];
  int *d = zeros_on_gpu<int>(N * N);
  draw<<<N, N>>>(d);
  from_gpu(got, d, N * N);
  for (int i = 0; i < N * N; i++) want[i] = escape(i, 4);
  return memcmp(got, want, sizeof got) != 0;
}
