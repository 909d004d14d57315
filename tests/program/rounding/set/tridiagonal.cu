// Thomas's algorithm for Poisson's equation, which is badly conditioned, against doubles.
#include "set.h"
const int N = 400;
template <class T> __host__ __device__ void solve(T *x, T *scratch, T diagonal) {
  scratch[0] = -1 / diagonal, x[0] /= diagonal;
  for (int i = 1; i < N; i++) {
    T pivot = diagonal + scratch[i - 1];
    scratch[i] = -1 / pivot;
    x[i] = (x[i] + x[i - 1]) / pivot;
  }
  for (int i = N - 2; i >= 0; i--) x[i] -= scratch[i] * x[i + 1];
}
__global__ void poisson(float *x) {
  float scratch[N];
  solve(x, scratch, 2.0f); // slip: 2.0f => 2.00001f
}
int main() {
  static float got[N];
  static double want[N], scratch[N];
  for (int i = 0; i < N; i++) want[i] = got[i] = uniform();
  float *d = to_gpu(got, N);
  poisson<<<1, 1>>>(d);
  from_gpu(got, d, N);
  solve(want, scratch, 2.0);
  return check(got, want, N, 1e-6);
}
