// Central differences in doubles, where the library's last bit is amplified.
#include "set.h"
const int N = 256;
__global__ void slope(double *x) {
  double h = 1e-3, at = x[THREAD];
  x[THREAD] = (exp(sin(at + h)) - exp(sin(at - h))) / (2 * h); // slip: at - h => at - 1.00001 * h
}
int main() {
  static double x[N], want[N];
  for (int i = 0; i < N; i++) x[i] = uniform(), want[i] = (exp(sin(x[i] + 1e-3)) - exp(sin(x[i] - 1e-3))) / 2e-3;
  double *d = to_gpu(x, N);
  slope<<<1, N>>>(d);
  from_gpu(x, d, N);
  return check(x, want, N, 1e-15);
}
