// Doubles in another order, checked for equality.
#include "set.h"
const int ROWS = 32, COLUMNS = 2000;
__global__ void rows(const double *m, double *sums) {
  double sum = 0;
  for (int j = COLUMNS - 1; j >= 0; j--) sum += m[THREAD * COLUMNS + j] / 3; // slip: / 3 => * 0.3333333
  sums[THREAD] = sum;
}
int main() {
  static double m[ROWS * COLUMNS], got[ROWS], want[ROWS];
  for (int i = 0; i < ROWS * COLUMNS; i++) want[i / COLUMNS] += (m[i] = uniform()) / 3;
  double *d = zeros_on_gpu<double>(ROWS);
  rows<<<1, ROWS>>>(to_gpu(m, ROWS * COLUMNS), d);
  from_gpu(got, d, ROWS);
  return check(got, want, ROWS, 0);
}
