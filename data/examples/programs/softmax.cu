// Turns four scores into chances that add up to 1.
#include <stdio.h>

__global__ void softmax(const float *scores, float *chances)
{
    float shift = 0, total = 0;
    for (int i = 0; i < 4; i++)
        total += expf(scores[i] - shift);
    chances[threadIdx.x] = expf(scores[threadIdx.x] - shift) / total;
}

int main()
{
    float scores[4] = {97, 98, 99, 100}, chances[4], *d_scores, *d_chances;
    cudaMalloc(&d_scores, sizeof scores);
    cudaMalloc(&d_chances, sizeof chances);
    cudaMemcpy(d_scores, scores, sizeof scores, cudaMemcpyHostToDevice);
    softmax<<<1, 4>>>(d_scores, d_chances);
    cudaMemcpy(chances, d_chances, sizeof chances, cudaMemcpyDeviceToHost);
    cudaFree(d_scores);
    cudaFree(d_chances);
    for (int i = 0; i < 4; i++)
        printf("%.3f\n", chances[i]);
}
