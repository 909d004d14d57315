/* The table of libraries that Lockstep lacks. The first row that fits is taken. */
#include "device/compiler/libraries.h"

#define LIBRARY(name_, headers_, functions_, link_name_, is_nvidias_)                              \
    {                                                                                              \
        .name = name_, .headers = headers_, .functions = functions_, .link_name = link_name_,      \
        .is_nvidias = is_nvidias_                                                                  \
    }

static const ForeignLibrary libraries[] = {
    LIBRARY("cuBLASLt", "cublasLt", "cublasLt[A-Z]", "cublasLt", TRUE),
    LIBRARY("cuBLAS", "cublas", "cublas[A-Z]|CUBLAS_", "cublas", TRUE),
    LIBRARY("cuFFT", "cufft", "cufft[A-Z]", "cufft", TRUE),
    LIBRARY("cuRAND", "curand", "curand[A-Z]", "curand", TRUE),
    LIBRARY("cuSPARSE", "cusparse", "cusparse[A-Z]", "cusparse", TRUE),
    LIBRARY("cuSOLVER", "cusolver", "cusolver[A-Z]", "cusolver", TRUE),
    LIBRARY("cuDNN", "cudnn", "cudnn[A-Z]", "cudnn", TRUE),
    LIBRARY("NCCL", "nccl", "nccl[A-Z]", "nccl", TRUE),
    LIBRARY("NVRTC", "nvrtc", "nvrtc[A-Z]", "nvrtc", TRUE),
    LIBRARY("NPP", "npp", "npp[is]?[A-Z]", NULL, TRUE),
    LIBRARY("NVTX", "nvToolsExt|nvtx3/", "nvtx[A-Z]", NULL, TRUE),
    LIBRARY("OpenGL", "GL/gl\\.h|OpenGL/|helper_gl|cutil_gl", "gl[A-Z]", "GL", FALSE),
    LIBRARY("OpenGL (GLEW)", "GL/glew", "(__)?glew[A-Z]", "GLEW", FALSE),
    LIBRARY("OpenGL (GLFW)", "GLFW/", "glfw[A-Z]", "glfw", FALSE),
    LIBRARY("OpenGL (GLUT)", "GL/|GLUT/|(.*/)?(cpu_bitmap|[cg]pu_anim)\\.h", "glut[A-Z]", "glut",
            FALSE),
    LIBRARY("SDL", "SDL", "SDL_", "SDL2", FALSE),
    LIBRARY("Vulkan", "vulkan/", "vk[A-Z]", "vulkan", FALSE),
    LIBRARY("CUDA", "cudaGL|cuda_gl", "(__)?cuda[A-Z]", "cudart", TRUE),
    LIBRARY("CUDA Driver API", "cudaProfiler", "cu[A-Z][a-z]", "cuda", TRUE),
};

static gboolean starts_like(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_ANCHORED | G_REGEX_RAW, 0);
}

const ForeignLibrary *library_of_header(const char *header)
{
    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (starts_like(header, libraries[i].headers))
            return &libraries[i];
    return NULL;
}

const ForeignLibrary *library_of_function(const char *function)
{
    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (starts_like(function, libraries[i].functions))
            return &libraries[i];
    return NULL;
}

const ForeignLibrary *library_of_link_name(const char *link_name)
{
    /* As in cudart_static, and cudadevrt, which goes with it. */
    g_autofree char *plain = g_strndup(link_name, strcspn(link_name, "_"));
    const char *wanted = g_str_equal(plain, "cudadevrt") ? "cudart" : plain;
    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (g_strcmp0(libraries[i].link_name, wanted) == 0)
            return &libraries[i];
    return NULL;
}
