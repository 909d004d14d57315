__global__ void k(const float* in1, const float* in2, float* o, int p, int q, int r) {
  extern __shared__ float rowv[];
  for (int i = threadIdx.x; i < q; i += blockDim.x) rowv[i] = in1[blockIdx.x*q+i];
  __syncthreads();
  for (int j = threadIdx.x; j < r; j += blockDim.x) { float s=0; for (int i=0;i<q;i++) s+=rowv[i]*in2[i*r+j]; o[blockIdx.x*r+j]=s; }
}
