__global__ void rows(float *P, float *Md, float *Nd, int j, int k, int l) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < j)
        for (int c = 0; c < l; c++) {
            register float t = 0;
            for (int i = 0; i < k; i++) t += Md[r * k + i] * Nd[i * l + c];
            P[r * l + c] = t;
        }
}
