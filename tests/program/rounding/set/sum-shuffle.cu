// A warp for each row.
#include "set.h"
const int ROWS = 64, COLUMNS = 1024;
__global__ void rows(const float *m, float *sums) {
  float sum = 0;
  for (int j = threadIdx.x; j < COLUMNS; j += 32) sum += m[blockIdx.x * COLUMNS + j]; // slip: < COLUMNS => < COLUMNS - 1
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
int main() {
  static float m[ROWS * COLUMNS];
  float got[ROWS], want[ROWS] = {};
  for (int i = 0; i < ROWS * COLUMNS; i++) want[i / COLUMNS] += m[i] = uniform();
  float *d = zeros_on_gpu<float>(ROWS);
  rows<<<ROWS, 32>>>(to_gpu(m, ROWS * COLUMNS), d);
  from_gpu(got, d, ROWS);
  return check(got, want, ROWS, 0);
}
