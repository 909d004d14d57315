// Shares 60 sweets among 1, 2, 3 ... children.
#include <stdio.h>

__global__ void share_out(int *shares)
{
    int children = threadIdx.x;
    shares[threadIdx.x] = 60 / children;
}

int main()
{
    int shares[6], *d_shares;
    cudaMalloc(&d_shares, sizeof shares);
    share_out<<<1, 6>>>(d_shares);
    cudaMemcpy(shares, d_shares, sizeof shares, cudaMemcpyDeviceToHost);
    cudaFree(d_shares);
    for (int i = 0; i < 6; i++)
        printf("%d\n", shares[i]);
}
