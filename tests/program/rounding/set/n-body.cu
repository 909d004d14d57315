// Accelerations, in structures.
#include "set.h"
const int N = 128;
struct Vector { float x, y, z; };
__global__ void pull(const Vector *p, Vector *a) {
  Vector own = p[THREAD], sum = {0, 0, 0};
  for (int j = 0; j < N; j++) {
    float dx = p[j].x - own.x, dy = p[j].y - own.y, dz = p[j].z - own.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f); // slip: 0.01f => 0.011f
    float cube = inverse * inverse * inverse;
    sum.x += dx * cube, sum.y += dy * cube, sum.z += dz * cube;
  }
  a[THREAD] = sum;
}
int main() {
  static Vector p[N], got[N], want[N];
  for (Vector &each : p) each = {uniform(), uniform(), uniform()};
  for (int i = 0; i < N; i++)
    for (const Vector &other : p) {
      float d[] = {other.x - p[i].x, other.y - p[i].y, other.z - p[i].z};
      float cube = powf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01f, 1.5f);
      want[i].x += d[0] / cube, want[i].y += d[1] / cube, want[i].z += d[2] / cube;
    }
  Vector *d = zeros_on_gpu<Vector>(N);
  pull<<<1, N>>>(to_gpu(p, N), d);
  from_gpu(got, d, N);
  return check(&got->x, &want->x, 3 * N, 1e-6);
}
