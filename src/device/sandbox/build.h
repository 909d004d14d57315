/* Compiles a user's kernel for a card or for the emulator. Worker threads only.
 * Compiling runs none of the kernel's code. */
#pragma once

#include "base/progress.h"
#include "device/sandbox/program.h"

typedef enum {
    BUILD_FOR_CARD,
    BUILD_PLAIN,  /* for the emulator, optimised */
    BUILD_TRACED, /* for the emulator, with every access reported */
} KernelBuildKind;

typedef struct {
    KernelBuildKind kind;
    const Device *device;
    GBytes *image;
    char *symbol;
    /* Its constants are compiled in, so it suits only the values that it was built with. */
    gboolean is_fixed;
} KernelBuild;

/* `values` gives the program's constants. `card` matters only to BUILD_FOR_CARD. The last few
 * builds are remembered. LOCKSTEP_ERROR_COMPILE's message has a line for each of the compiler's. */
KernelBuild *kernel_build_new(const KernelProgram *program, KernelBuildKind kind,
                              const Device *card, const double *values, Progress *progress,
                              GError **error);
void kernel_build_free(KernelBuild *build);

/* The user's line for each of `count` offsets into a traced build's code; 0 where there is none. */
void kernel_build_find_lines(const KernelBuild *build, const guint32 *offsets, guint *lines,
                             guint count);

typedef struct {
    guint line; /* 0 if it is not about a line of the user's file */
    char *text;
} CompileMessage;

/* CompileMessage: the lines of a LOCKSTEP_ERROR_COMPILE about the source with this name. */
GArray *compile_messages(const GError *error, const char *source_name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelBuild, kernel_build_free)
