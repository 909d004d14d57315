// A kernel for each kind of diagram. The arguments name those to launch.
#include <string>

#define SIDE 64

__global__ void transpose(const float *in, float *out)
{
    __shared__ float tile[32][32];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 32 + x, row = blockIdx.y * 32 + y;
    tile[x][y] = in[row * SIDE + column]; // conflicts
    __syncthreads();
    out[column * SIDE + row] = tile[x][y]; // strided
}

__global__ void race(const float *in, float *out)
{
    __shared__ float part[128];
    int t = threadIdx.x;
    part[t] = in[t]; // race writes
    if (t < 64)
        out[t] = part[t] + part[t + 64]; // race reads
}

__global__ void overrun(float *out)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1; // overrun
}

__device__ __noinline__ void mark(float *out, int i)
{
    out[i] = 1; // called
}

__global__ void choose(float *out, int count)
{
    if (threadIdx.x < count) // choose
        mark(out, threadIdx.x);
}

__global__ void large(float *out, float x)
{
    for (int i = 0; i < 640; i++)
        x = x * x + 0.125f;
    out[blockIdx.x * 32 + threadIdx.x] = x; // large
}

__global__ void meet(float *out)
{
    out[0] = blockIdx.x;
}

int main(int argc, char **argv)
{
    float *d_in, *d_out, *d_short, *d_large;
    cudaMalloc(&d_in, SIDE * SIDE * sizeof(float));
    cudaMalloc(&d_out, SIDE * SIDE * sizeof(float));
    cudaMalloc(&d_short, 1000 * sizeof(float));
    cudaMalloc(&d_large, 8192 * 32 * sizeof(float));
    cudaMemset(d_in, 0, SIDE * SIDE * sizeof(float));
    for (int i = 1; i < argc; i++) {
        std::string name = argv[i];
        if (name == "transpose")
            transpose<<<dim3(2, 2), dim3(32, 32)>>>(d_in, d_out);
        if (name == "race")
            race<<<1, 128>>>(d_in, d_large);
        if (name == "overrun")
            overrun<<<4, 256>>>(d_short);
        if (name == "choose") {
            choose<<<1, 64>>>(d_short, 20);
            choose<<<1, 64>>>(d_short, 21);
        }
        if (name == "meet")
            meet<<<2, 1>>>(d_out);
        if (name == "large")
            large<<<8192, 32>>>(d_large, 0);
    }
    cudaFree(d_in), cudaFree(d_out), cudaFree(d_short), cudaFree(d_large);
    return cudaDeviceSynchronize();
}
