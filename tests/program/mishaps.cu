// Goes wrong in the way that its first argument names. Tests find lines by their last comments.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <unistd.h>

__global__ void store(int *to, int index) { to[index] = 1; } // store

__global__ void tile(int *to, int index)
{
    __shared__ int part[8];
    part[threadIdx.x + index] = 1; // tile
    __syncthreads();
    to[threadIdx.x] = part[threadIdx.x];
}

__global__ void insist(int value)
{
    assert(value == threadIdx.x); // insist
}

__global__ void spin(volatile int *flag)
{
    while (*flag == 0) {} // spin
}

__global__ void greet() { printf("hello\n"); }

int main(int argc, char **argv)
{
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    int host[16] = {0}, *data;
    cudaMalloc(&data, 8 * sizeof(int)); // allocation
    cudaMemset(data, 0, 8 * sizeof(int));
    store<<<1, 1>>>(data, 1); // first launch
    cudaMemcpy(host, data, 8 * sizeof(int), cudaMemcpyDeviceToHost);

    if (is("shared")) tile<<<1, 8>>>(data, 1);
    if (is("null")) store<<<1, 1>>>(nullptr, 0);
    if (is("misaligned")) store<<<1, 1>>>((int *)((char *)data + 1), 0);
    if (is("freed")) cudaFree(data), store<<<1, 1>>>(data, 0);
    if (is("assertion")) insist<<<1, 2>>>(0);
    if (is("large-block")) store<<<1, 2048>>>(data, 0); // large-block
    if (is("long-copy")) cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice); // long-copy
    if (is("device-pointer")) printf("%d\n", data[0]); // device-pointer
    if (is("crash")) puts("before"), *(volatile int *)nullptr = 1; // crash
    if (is("second-card")) cudaSetDevice(64); // second-card
    if (is("vast")) cudaMalloc(&data, 20ull << 30), store<<<1, 1>>>(data, 0); // vast
    if (is("own-assertion")) assert(argc == 0); // own-assertion
    if (is("complaint")) puts("Test FAILED");
    if (is("unwaited")) return greet<<<1, 1>>>(), 0; // unwaited
    if (is("spin")) printf("%d\n", getpid()), spin<<<1, 1>>>(data); // spin launch
    if (is("flood")) for (std::string line(9999, 'x');;) puts(line.c_str()); // flood
    if (is("echo")) std::cout << std::cin.rdbuf() << argv[2], std::cerr << "aside";
    if (is("read")) return !std::ifstream(std::string(argv[2]) + argv[3]);
    if (is("write")) return !(std::ofstream(argv[2]) << "written");
    cudaDeviceSynchronize();
}
