#include <vector>
template <typename T> struct Mat { T *data; int rows, cols;
  __host__ __device__ T &operator()(int r, int c) const { return data[r * cols + c]; }
  void print() const { std::cout << rows; } };
#define IDX(r, c, ld) ((r) * (ld) + (c))
__global__ void mul(Mat<float> a, Mat<float> b, Mat<float> c) {
  for (int r = blockIdx.y * blockDim.y + threadIdx.y; r < c.rows; r += gridDim.y * blockDim.y)
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < c.cols; j += gridDim.x * blockDim.x) {
    float s = 0; for (int k = 0; k < a.cols; ++k) s += a(r, k) * b(k, j);
    c(r, j) = s; }
}
