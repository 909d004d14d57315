/* A kernel that is compiled and traced at run time, with its settings. */
#pragma once

#include "device/launch.h"
#include "matrix/matmul-kernel.h"

/* The time limit, unless the user sets another. */
#define USER_KERNEL_SECONDS 10

/* A user's matrix kernel and all that they chose about running it. It owns its strings.
 * Whatever is NULL or zero is left for Lockstep to work out. */
typedef struct {
    char *name; /* for messages */
    char *text;
    char *folder;    /* where its own headers are */
    char *function;  /* "multiply" or "multiply<16>" */
    char *arguments; /* as --args takes them */
    Dim3 block, grid;
    Dim3 usual_block; /* a built-in kernel's own */
    gsize shared_bytes;
    double seconds; /* the deadline */
    gboolean check; /* also try it on awkward shapes */
} UserKernel;

UserKernel *user_kernel_new(const char *name, const char *text);
void user_kernel_free(UserKernel *kernel);

/* Reads a .cu file, and runs nothing. */
UserKernel *user_kernel_open(const char *path, GError **error);

/* A copy of a built-in kernel. One that is not a single launch is refused. */
UserKernel *user_kernel_from_builtin(const MatmulKernel *builtin, GError **error);

typedef enum {
    SETTING_BLOCK, /* "16", "16x16" or "8x8x4", also with × or commas */
    SETTING_GRID,
    SETTING_ARGUMENTS,
    SETTING_FUNCTION,
    SETTING_SHARED,
    SETTING_SECONDS,
    SETTING_COUNT,
} KernelSetting;

/* Whether a built-in kernel must be compiled and traced to obey it. They end by themselves, so a
 * time limit changes nothing. */
static inline gboolean kernel_setting_changes_launch(KernelSetting setting)
{
    return setting != SETTING_SECONDS;
}

/* Takes a setting as the user typed it. `what` names it in the error. */
gboolean user_kernel_set(UserKernel *kernel, KernelSetting setting, const char *what,
                         const char *text, GError **error);

/* "16×16", or "8×8×4" where there is a z. */
char *dim3_text(Dim3 size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UserKernel, user_kernel_free)
