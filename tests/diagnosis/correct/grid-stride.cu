using scalar = float;
#if 0
__global__ void mm(an earlier attempt, that isn't finished {
#endif
__global__ void mm(const scalar *a, const scalar *b, scalar *c, long hA, long wA, long wB) {
    for (long e = blockIdx.x * (long)blockDim.x + threadIdx.x; e < hA * wB; e += (long)gridDim.x * blockDim.x) {
        scalar acc = 0;
        for (long k = 0; k < wA; ++k) acc += a[e / wB * wA + k] * b[k * wB + e % wB];
        c[e] = acc;
    }
}
