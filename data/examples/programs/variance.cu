// The variance of 64 thermometers, by two formulas that agree on paper.
#include <cmath>
#include <cstdio>
#include <cstdlib>

const int SENSORS = 64, HOURS = 200;

// Each launch takes in one more reading of every sensor.
__global__ void take_in(float *readings, float *sums, float *squares)
{
    int i = threadIdx.x;
    sums[i] += readings[i];
    squares[i] += readings[i] * readings[i];
}

__global__ void finish(float *sums, float *squares, float *result)
{
    int i = threadIdx.x;
    float mean = sums[i] / HOURS;
    result[i] = squares[i] / HOURS - mean * mean;
}

int main()
{
    static float kelvin[HOURS][SENSORS], gpu[SENSORS], cpu[SENSORS];
    for (auto &hour : kelvin)
        for (float &reading : hour)
            reading = 290 + rand() % 600 / 100.0f;

    float *d_kelvin, *d_sums, *d_squares, *d_result;
    cudaMalloc(&d_kelvin, sizeof kelvin);
    cudaMalloc(&d_sums, sizeof gpu);
    cudaMalloc(&d_squares, sizeof gpu);
    cudaMalloc(&d_result, sizeof gpu);
    cudaMemcpy(d_kelvin, kelvin, sizeof kelvin, cudaMemcpyHostToDevice);
    cudaMemset(d_sums, 0, sizeof gpu);
    cudaMemset(d_squares, 0, sizeof gpu);
    for (int hour = 0; hour < HOURS; hour++)
        take_in<<<1, SENSORS>>>(d_kelvin + hour * SENSORS, d_sums, d_squares);
    finish<<<1, SENSORS>>>(d_sums, d_squares, d_result);
    cudaMemcpy(gpu, d_result, sizeof gpu, cudaMemcpyDeviceToHost);
    cudaFree(d_kelvin);
    cudaFree(d_sums);
    cudaFree(d_squares);
    cudaFree(d_result);

    // The CPU takes the mean away before it squares.
    for (int i = 0; i < SENSORS; i++) {
        float mean = 0;
        for (auto &hour : kelvin)
            mean += hour[i] / HOURS;
        for (auto &hour : kelvin)
            cpu[i] += (hour[i] - mean) * (hour[i] - mean) / HOURS;
    }
    int mismatches = 0;
    for (int i = 0; i < SENSORS; i++)
        mismatches += fabsf(gpu[i] - cpu[i]) > 0.001f;
    printf("%d mismatches\n", mismatches);
    return mismatches > 0;
}
