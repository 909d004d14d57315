// Bytes, from a weighted sum that is cut to a whole number.
#include "set.h"
const int N = 8192;
__global__ void blur(const unsigned char *in, unsigned char *out) {
  int i = THREAD;
  out[i] = 0.3f * in[i] + 0.4f * in[i + 1] + 0.3f * in[i + 2]; // slip: in[i + 2] => in[i + 1]
}
int main() {
  static unsigned char in[N + 2], got[N], want[N];
  for (unsigned char &each : in) each = 256 * uniform();
  for (int i = 0; i < N; i++) want[i] = 0.3f * in[i] + 0.4f * in[i + 1] + 0.3f * in[i + 2];
  unsigned char *d = zeros_on_gpu<unsigned char>(N);
  blur<<<N / 128, 128>>>(to_gpu(in, N + 2), d);
  from_gpu(got, d, N);
  return check(got, want, N, 0);
}
