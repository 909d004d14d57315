/* The options of matmul that concern a kernel of the user's own, or a launch of their choosing. */
#pragma once

#include "matrix/diagnosis/user-kernel.h"

typedef struct {
    char *function, *arguments, *block, *grid, *shared, *timeout, *export_path;
    gboolean check;
} KernelOptions;

#define KERNEL_OPTION_ENTRIES(options)                                                             \
    {                                                                                              \
        "block",                                                                                   \
        0,                                                                                         \
        0,                                                                                         \
        G_OPTION_ARG_STRING,                                                                       \
        &(options).block,                                                                          \
        N_("Threads in a block, such as 16x16"),                                                   \
        "XxY"},                                                                                    \
        {"grid", 0, 0, G_OPTION_ARG_STRING, &(options).grid, N_("Blocks in the grid"), "XxY"},     \
        {"shared",                                                                                 \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options).shared,                                                                        \
         N_("Dynamic shared memory for each block"),                                               \
         N_("BYTES")},                                                                             \
        {"args",                                                                                   \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options).arguments,                                                                     \
         N_("The kernel's arguments in order, or as NAME=VALUE"),                                  \
         "A,B,C,M,N,K"},                                                                           \
        {"function",                                                                               \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options).function,                                                                      \
         N_("Which of the file's kernels to run, with any template arguments"),                    \
         N_("NAME")},                                                                              \
        {"timeout",                                                                                \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_STRING,                                                                      \
         &(options).timeout,                                                                       \
         N_("Stop the kernel after this long (10 by default)"),                                    \
         N_("SECONDS")},                                                                           \
        {"check",                                                                                  \
         0,                                                                                        \
         0,                                                                                        \
         G_OPTION_ARG_NONE,                                                                        \
         &(options).check,                                                                         \
         N_("Also try the kernel on awkward shapes"),                                              \
         NULL},                                                                                    \
    {                                                                                              \
        "export", 0, 0, G_OPTION_ARG_FILENAME, &(options).export_path,                             \
            N_("Save the kernel and its launch as a standalone program"), N_("FILE.cu")            \
    }

/* `name` is the value of --kernel, or NULL. Sets `*builtin` for a built-in kernel that runs as it
 * is, and otherwise `*own`. */
gboolean kernel_options_read(const KernelOptions *options, const char *name,
                             const MatmulKernel **builtin, UserKernel **own, GError **error);
void kernel_options_clear(KernelOptions *options);
