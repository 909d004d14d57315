// Programs that might make a study of rounding lie, chosen by the first argument.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>

const int N = 64, TERMS = 500;
float input[N], got[N], want[N], other[N], *d_in, *d_out;

__global__ void backwards(const float *in, float *out, float factor) {
  float sum = 0;
  for (int i = TERMS; i > 0; i--) sum += in[threadIdx.x] / i; // sums
  out[threadIdx.x] = sum * factor;
}

__global__ void library(const float *in, float *out) {
  float x = in[threadIdx.x] * 37 / 3;
  out[threadIdx.x] = expf(x) / powf(x, 2.5f) * (2 + sinf(x)) * logf(x) * (float)exp((double)x / 7);
}

__global__ void fast(const float *in, float *out) { out[threadIdx.x] = __expf(in[threadIdx.x] * 50); }

void fetch(float *to) { cudaMemcpy(to, d_out, sizeof got, cudaMemcpyDeviceToHost); }

void sum_both(float factor) {
  backwards<<<1, N>>>(d_in, d_out, factor);
  fetch(got);
  for (int t = 0; t < N; t++)
    for (int i = 1; i <= TERMS; i++) want[t] += input[t] / i;
}

int count_beyond(double tolerance) {
  int bad = 0;
  for (int i = 0; i < N; i++) bad += fabs(got[i] - want[i]) > tolerance * want[i];
  return bad > 0;
}

int main(int, char **argv) {
  std::string name = argv[1];
  for (int i = 0; i < N; i++) input[i] = 1 + i / 128.0f;
  cudaMalloc(&d_in, sizeof input);
  cudaMalloc(&d_out, sizeof got);
  cudaMemcpy(d_in, input, sizeof input, cudaMemcpyHostToDevice);

  if (name == "equality") return sum_both(1), count_beyond(0);
  if (name == "cpu-first") {
    sum_both(1);
    int unequal = 0;
    for (int i = 0; i < N; i++) unequal += want[i] != got[i];
    return unequal > 0;
  }
  if (name == "slip-within-the-tolerance") return sum_both(1 + 2e-7f), count_beyond(3e-7);
  if (name == "another-failure") return sum_both(1), count_beyond(0), 1;
  if (name == "far-off") return sum_both(-1), count_beyond(1e-3);
  if (name == "accepted") return sum_both(1.01f), count_beyond(0.1);
  if (name == "never-compared") {
    for (int i = 0; i < N; i++) other[i] = 7 * input[i];
    sum_both(1);
    return got[0] > 0;
  }
  if (name == "printed") return sum_both(1), printf("sum %.7f\n", got[0]), 0;
  if (name == "input") {
    int count = 0;
    return scanf("%d", &count), sum_both(1), count == 7 ? count_beyond(1e-9) : 2;
  }
  if (name == "file") {
    FILE *file = fopen("log.txt", "a");
    return fputs("ran\n", file), fclose(file), sum_both(1), count_beyond(1e-9);
  }
  if (name == "fast") {
    fast<<<1, N>>>(d_in, d_out);
    fetch(got);
    for (int i = 0; i < N; i++) want[i] = expf(input[i] * 50);
    return count_beyond(5e-7);
  }
  library<<<1, N>>>(d_in, d_out);
  fetch(got);
  for (int i = 0; i < N; i++) {
    double x = input[i] * 37.0 / 3;
    double exact = exp(x) / pow(x, 2.5) * (2 + sin(x)) * log(x) * exp(x / 7);
    printf("%.17g\n", fabs(got[i] - exact));
  }
}
