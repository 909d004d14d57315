// The GPU compensates and the CPU does not. The output goes through cout.
#include "set.h"
#include <iostream>
const int N = 200000;
__global__ void total(float *result) {
  float sum = 0, lost = 0;
  for (int i = 1; i <= N; i++) { // slip: i = 1 => i = 2
    float term = 1.0f / i - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  *result = sum;
}
int main() {
  float cpu = 0, gpu, *d = zeros_on_gpu<float>(1);
  for (int i = 1; i <= N; i++) cpu += 1.0f / i;
  total<<<1, 1>>>(d);
  from_gpu(&gpu, d, 1);
  std::cout << "host: " << cpu << ", device: " << gpu << std::endl;
  return fabs(cpu - gpu) > 1e-5;
}
