// Prefix sums by doubling, against a running sum in a std::vector.
#include "set.h"
#include <vector>
const int N = 1024;
__global__ void scan(float *v) {
  __shared__ float s[N];
  int t = threadIdx.x;
  s[t] = v[t];
  for (int step = 1; step < N; step *= 2) {
    __syncthreads();
    float left = t >= step ? s[t - step] : 0; // slip: >= step => > step
    __syncthreads();
    s[t] += left;
  }
  v[t] = s[t];
}
int main() {
  std::vector<float> v(N);
  std::vector<float> want(N);
  for (int i = 0; i < N; i++) want[i] = (i ? want[i - 1] : 0) + (v[i] = uniform());
  float *d = to_gpu(v.data(), N);
  scan<<<1, N>>>(d);
  from_gpu(v.data(), d, N);
  return check(v.data(), want.data(), N, 1e-7);
}
