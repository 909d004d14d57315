Here's my kernel, with one block for each entry:
#define row1 2
#define col1 3
#define col2 2
template <int UNROLL> __global__ void times(int *p, int *q, int *r)
{
    int at = col2 * blockIdx.y + blockIdx.x;
    r[at] = 0;
    for (int k = 0; k < col1; k++) r[at] = r[at] + p[col1 * blockIdx.y + k] * q[col2 * k + blockIdx.x];
}
void run(int unroll, dim3 grid)
{
    if (unroll == 1) times<1><<<1, 1>>>(d, e, f);
    else times<2><<<grid, 1>>>(d, e, f);
}
int main() { run(2, dim3(col2, row1)); }
