// A plucked string, which goes to the host and back at every step.
#include "set.h"
const int N = 128, STEPS = 60;
__global__ void step(const float *u, float *old) {
  int i = THREAD;
  float bend = u[(i + N - 1) % N] - 2 * u[i] + u[(i + 1) % N]; // slip: (i + 1) % N => min(i + 1, N - 1)
  old[i] = 2 * u[i] - old[i] + 0.81f * bend;
}
int main() {
  static float gpu[2][N], cpu[2][N];
  for (int i = 0; i < N; i++) gpu[0][i] = gpu[1][i] = cpu[0][i] = cpu[1][i] = 2 + sinf(0.05f * i);
  for (int s = 0; s < STEPS; s++) {
    float *u = cpu[s % 2], *old = cpu[1 - s % 2], *d = to_gpu(gpu[1 - s % 2], N);
    step<<<1, N>>>(to_gpu(gpu[s % 2], N), d);
    from_gpu(gpu[1 - s % 2], d, N);
    for (int i = 0; i < N; i++) old[i] = 0.38f * u[i] - old[i] + 0.81f * (u[(i + N - 1) % N] + u[(i + 1) % N]);
  }
  int bad = 0;
  for (int i = 0; i < N; i++)
    if (fabsf(cpu[0][i] - gpu[0][i]) > 1e-6f && bad++ < 10) printf("u[%d]: GPU %f, CPU %f\n", i, gpu[0][i], cpu[0][i]);
  return bad > 0;
}
