__global__ void k(float* a, float* b, float* c, int n) {
  int row = blockIdx.x, col = threadIdx.x; float s = 0;
  for (int i=0;i<n;i++) s+=a[row*n+i]*b[i*n+col];
  c[row*n+col]=s;
}
