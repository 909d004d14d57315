// Planets, stepped by one function on both sides, in float4s.
#include "set.h"
const int N = 32, STEPS = 300;
__host__ __device__ __noinline__ float4 advance(float4 s, float dt) {
  float r = sqrtf(s.x * s.x + s.y * s.y), pull = dt / (r * r * r);
  s.z -= s.x * pull, s.w -= s.y * pull;
  s.x += s.z * dt, s.y += s.w * dt;
  return s;
}
__global__ void step(float4 *s) {
  s[THREAD] = advance(s[THREAD], 0.01f); // slip: 0.01f => 0.01001f
}
int main() {
  static float4 got[N], want[N];
  for (float4 &s : want) s = make_float4(uniform(1, 2), 0, 0, uniform(0.7f, 0.9f));
  float4 *d = to_gpu(want, N);
  for (int t = 0; t < STEPS; t++) {
    step<<<1, N>>>(d);
    for (float4 &s : want) s = advance(s, 0.01f);
  }
  from_gpu(got, d, N);
  return check(&got->x, &want->x, 4 * N, 1e-6);
}
