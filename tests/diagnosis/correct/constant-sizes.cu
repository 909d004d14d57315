#define ROWS_A 64
#define COLS_A 32
const int COLS_B = 48;

__global__ void product(const float *first, const float *second, float *result) {
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= ROWS_A * COLS_B) return;
    float s = 0.f;
    for (int k = 0; k < COLS_A; k++) s = fmaf(first[id / COLS_B * COLS_A + k], second[k * COLS_B + id % COLS_B], s);
    result[id] = s;
}
