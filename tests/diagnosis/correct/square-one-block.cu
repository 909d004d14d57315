__global__ void MatrixMulKernel(float *Md, float *Nd, float *Pd, int Width) {
    float Pvalue = 0;
    for (int k = 0; k < Width; ++k) Pvalue += Md[threadIdx.y * Width + k] * Nd[k * Width + threadIdx.x];
    Pd[threadIdx.y * Width + threadIdx.x] = Pvalue;
}
