#pragma once

/* One kernel as the C side knows it. EXPORT_KERNEL in a .cu file defines one of these. */
typedef struct {
    const char *name;
    void (*emulated)(void **arguments); /* runs one thread; NULL if only hardware can */
    const void *const *compiled;        /* nvcc's kernel; NULL in a build without CUDA */
    void *loaded;                       /* a CUfunction, for kernels compiled at run time */
} KernelCode;
