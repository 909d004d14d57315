// Heat spreads from two hot spots through a plate with cold edges.
// The argument is the number of steps.
#include <stdio.h>
#include <stdlib.h>
#include <utility>

#define SIDE 48

__global__ void spread(const float *now, float *next)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int i = y * SIDE + x;
    if (x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1) {
        next[i] = 0;
        return;
    }
    float around = now[i - 1] + now[i + 1];
    around += now[i - SIDE] + now[i + SIDE];
    next[i] = (now[i] + around) / 5;
}

int main(int argc, char **argv)
{
    int steps = argc > 1 ? atoi(argv[1]) : 200;
    static float plate[SIDE][SIDE];
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            plate[10 + y][12 + x] = 100;
            plate[28 + y][27 + x] = 70;
        }
    }

    float *d_a, *d_b;
    size_t bytes = sizeof plate;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMemcpy(d_a, plate, bytes, cudaMemcpyHostToDevice);

    dim3 block(16, 16), grid(SIDE / 16, SIDE / 16);
    for (int step = 0; step < steps; step++) {
        spread<<<grid, block>>>(d_a, d_b);
        std::swap(d_a, d_b);
    }

    cudaMemcpy(plate, d_a, bytes, cudaMemcpyDeviceToHost);
    printf("After %d steps the middle is at %.2f degrees\n",
           steps, plate[SIDE / 2][SIDE / 2]);
    cudaFree(d_a);
    cudaFree(d_b);
}
