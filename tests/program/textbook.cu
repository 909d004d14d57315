[codebox]// Every stand-in, in a program as an old forum would hold it.
#include "stdafx.h"
#include <conio.h>
#include <windows.h>
#include <cutil_inline.h>
#include <cutil_math.h>
#include "../common/book.h"
#include <helper_cuda.h>
#include <helper_functions.h>

texture<float, 1, cudaReadModeElementType> numbers;

global void total(float *out)
{
    float sum = tex1Dfetch(numbers, threadIdx.x);
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down(sum, step);
    int odd = __popc(__ballot(threadIdx.x % 2)) + __any(threadIdx.x == 3) + __all(threadIdx.x);
    if (threadIdx.x == 0)
        *out = sum + odd + length(cross(make_float3(2, 0, 0), make_float3(0, 1, 0) * 2));
}

void main(int argc, char **argv)
{
    CUT_DEVICE_INIT(argc, argv);
    cudaDeviceProp device;
    HANDLE_ERROR(cudaGetDeviceProperties(&device, findCudaDevice(argc, (const char **)argv)));
    unsigned timer;
    CUT_SAFE_CALL(cutCreateTimer(&timer));
    cutStartTimer(timer);

    float host[32], *in, *out;
    for (int i = 31; i >= 0; i–)
        host[i] = getCmdLineArgumentInt(argc, (const char **)argv, "scale") * i;
    cutilSafeCall(cudaMalloc(&in, sizeof host));
    checkCudaErrors(cudaMalloc(&out, sizeof(float)));
    CUDA_SAFE_CALL(cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice));
    HANDLE_ERROR(cudaBindTexture(0, numbers, in, sizeof host));
    total<<<1, 32>>>(out);
    cudaThreadSynchronize();
    cutilCheckMsg(“total”);
    cudaMemcpy(host, out, sizeof(float), cudaMemcpyDeviceToHost);
    Sleep(2);
    printf(“%g %d %d\n”, host[0], device.clockRate > 0, cutGetTimerValue(timer) >= 2);
    system("pause");
    getch();
}[/codebox]
