/* Every kind of memory, and every way to copy it. */
#include "expect.cuh"

#include <cstring>
#include <numeric>
#include <vector>

__device__ int counter = 5;
__device__ int *counter_pointer = &counter;
__constant__ float weights[4] = {1, 2, 3, 4};
__managed__ int shared_total = 10;

__global__ void add_index(int *values)
{
    values[threadIdx.x] += threadIdx.x;
}

__global__ void use_variables()
{
    *counter_pointer += (int)weights[2];
    shared_total += counter;
}

__global__ void number_cells(cudaPitchedPtr cells)
{
    char *row = (char *)cells.ptr + (threadIdx.z * cells.ysize + threadIdx.y) * cells.pitch;
    ((int *)row)[threadIdx.x] = 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

__global__ void take_from_heap(int **kept, size_t bytes)
{
    int *mine = kept[threadIdx.x] = (int *)malloc(bytes);
    if (mine)
        *mine = threadIdx.x;
}

__global__ void return_to_heap(int **kept, int *total)
{
    atomicAdd(total, *kept[threadIdx.x]);
    free(kept[threadIdx.x]);
}

__global__ void sample(cudaTextureObject_t plane, cudaTextureObject_t line,
                       cudaTextureObject_t layers, float *out)
{
    out[0] = tex2D<float>(plane, 1.0f, 1.5f);
    out[1] = tex1Dfetch<float>(line, 5);
    out[2] = tex2DLayered<float>(layers, 1, 0, 2);
}

__global__ void paint(cudaSurfaceObject_t surface)
{
    surf2Dwrite(-1.0f, surface, 2 * sizeof(float), 1);
}

static cudaMemoryType type_of(const void *pointer)
{
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void device_memory()
{
    int *a = zeros<int>(32), *b = zeros<int>(32), back[32];
    EXPECT((size_t)a % 256 == 0);
    OK(cudaMemset(a + 3, 1, sizeof(int)));
    add_index<<<1, 32>>>(a);
    OK(cudaMemcpy(b, a, sizeof back, cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy(back, b, sizeof back, cudaMemcpyDefault));
    EXPECT(back[31] == 31 && back[3] == 0x01010104);
    EXPECT(type_of(a + 5) == cudaMemoryTypeDevice && type_of(back) == cudaMemoryTypeUnregistered);
    OK(cudaFree(a));
    OK(cudaFree(b));
}

static void host_visible_memory()
{
    int *managed, *pinned, *mapped;
    std::vector<int> own(32, 1);
    OK(cudaMallocManaged(&managed, 32 * sizeof(int)));
    OK(cudaHostAlloc(&pinned, 32 * sizeof(int), cudaHostAllocMapped));
    OK(cudaHostRegister(own.data(), 32 * sizeof(int), cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&mapped, own.data(), 0));
    managed[7] = 100;
    pinned[7] = 200;
    OK(cudaMemcpy(managed + 8, own.data(), 24 * sizeof(int), cudaMemcpyDefault));
    for (int *values : {managed, pinned, mapped})
        add_index<<<1, 32>>>(values);
    OK(cudaDeviceSynchronize());
    EXPECT(managed[7] == 107 && managed[8] == 9 && pinned[7] == 207 && own[7] == 8);
    EXPECT(type_of(managed) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);
    OK(cudaFree(managed));
    OK(cudaFreeHost(pinned));
    OK(cudaHostUnregister(own.data()));
}

static void variables()
{
    float weight = 30;
    int value, *address;
    size_t size;
    EXPECT(shared_total == 10);
    OK(cudaMemcpyToSymbol(weights, &weight, sizeof weight, 2 * sizeof(float)));
    use_variables<<<1, 1>>>();
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    EXPECT(value == 35 && shared_total == 45);
    OK(cudaGetSymbolAddress((void **)&address, counter));
    OK(cudaGetSymbolSize(&size, weights));
    EXPECT(fetch(address) == 35 && size == 16);
}

static void pitched_memory()
{
    cudaPitchedPtr cells;
    cudaExtent extent = make_cudaExtent(5 * sizeof(int), 4, 3);
    OK(cudaMalloc3D(&cells, extent));
    number_cells<<<1, dim3(5, 4, 3)>>>(cells);
    OK(cudaMemset2D((char *)cells.ptr + 4, cells.pitch, 0, sizeof(int), 2));

    int corner[2][2][2], plane[4][5];
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = cells;
    copy.srcPos = make_cudaPos(3 * sizeof(int), 2, 1);
    copy.dstPtr = make_cudaPitchedPtr(corner, sizeof corner[0][0], 2, 2);
    copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    OK(cudaMemcpy3D(&copy));
    EXPECT(corner[0][0][0] == 123 && corner[1][1][1] == 234);
    OK(cudaMemcpy2D(plane, sizeof plane[0], cells.ptr, cells.pitch, sizeof plane[0], 4,
                    cudaMemcpyDeviceToHost));
    EXPECT(plane[1][1] == 0 && plane[2][1] == 21 && plane[3][4] == 34);
    OK(cudaMemset3D(cells, 0xff, extent));
    OK(cudaMemcpy3D(&copy));
    EXPECT(corner[1][1][1] == -1);
}

static void pools()
{
    cudaMemPool_t pool;
    int *values;
    unsigned long long used;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMallocAsync(&values, 1024, 0));
    OK(cudaMemsetAsync(values, 0, 1024, 0));
    add_index<<<1, 32>>>(values);
    EXPECT(fetch(values + 9) == 9);
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    EXPECT(used == 1024);
    OK(cudaFreeAsync(values, 0));
    OK(cudaStreamSynchronize(0));
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    EXPECT(used == 0);
}

static void heap()
{
    int **kept = zeros<int *>(8), *total = zeros<int>(1);
    take_from_heap<<<1, 8>>>(kept, 100);
    return_to_heap<<<1, 8>>>(kept, total);
    EXPECT(fetch(total) == 28);
    take_from_heap<<<1, 1>>>(kept, 100 << 20);
    EXPECT(fetch(kept) == NULL);
}

static cudaTextureObject_t make_texture(cudaResourceDesc resource, cudaTextureFilterMode filter)
{
    cudaTextureDesc sampling = {};
    sampling.filterMode = filter;
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    return texture;
}

static void textures()
{
    float texels[3][4], *linear = zeros<float>(12), *out = zeros<float>(3);
    std::iota(&texels[0][0], &texels[0][0] + 12, 0.0f);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc plane = {}, line = {}, layers = {};

    OK(cudaMallocArray(&plane.res.array.array, &format, 4, 3, cudaArraySurfaceLoadStore));
    OK(cudaMemcpy2DToArray(plane.res.array.array, 0, 0, texels, 16, 16, 3, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(linear, texels, sizeof texels, cudaMemcpyHostToDevice));
    line.resType = cudaResourceTypeLinear;
    line.res.linear = {linear, format, sizeof texels};
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(2, 2, 3);
    OK(cudaMalloc3DArray(&layers.res.array.array, &format, copy.extent, cudaArrayLayered));
    copy.srcPtr = make_cudaPitchedPtr(texels, 2 * sizeof(float), 2, 2);
    copy.dstArray = layers.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));

    cudaTextureObject_t filtered = make_texture(plane, cudaFilterModeLinear);
    sample<<<1, 1>>>(filtered, make_texture(line, cudaFilterModePoint),
                     make_texture(layers, cudaFilterModePoint), out);
    EXPECT(fetch(out) == 4.5f && fetch(out + 1) == 5 && fetch(out + 2) == 9);
    OK(cudaDestroyTextureObject(filtered));

    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &plane));
    paint<<<1, 1>>>(surface);
    OK(cudaMemcpy2DFromArray(texels, 16, plane.res.array.array, 4, 1, 8, 1,
                             cudaMemcpyDeviceToHost));
    EXPECT(texels[0][0] == 5 && texels[0][1] == -1);
    OK(cudaDestroySurfaceObject(surface));
    OK(cudaFreeArray(plane.res.array.array));
}

int main()
{
    device_memory();
    host_visible_memory();
    variables();
    pitched_memory();
    pools();
    heap();
    textures();
    OK(cudaGetLastError());
}
