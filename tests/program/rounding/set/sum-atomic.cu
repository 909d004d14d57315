// Every thread adds to one float.
#include "set.h"
const int N = 20000;
__global__ void total(const float *v, float *sum) {
  if (THREAD < N) atomicAdd(sum, v[THREAD]); // slip: < N => < N - 20
}
int main() {
  static float v[N];
  double want = 0;
  for (float &x : v) want += x = uniform();
  float got, *d = zeros_on_gpu<float>(1);
  total<<<(N + 127) / 128, 128>>>(to_gpu(v, N), d);
  from_gpu(&got, d, 1);
  if (fabs(got - want) < 1e-5) return 0;
  printf("Mismatch: got %.4f, expected %.4f\n", got, want);
  return 1;
}
