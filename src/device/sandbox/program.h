/* A user's .cu text, read but not run: one of its kernels, that kernel's parameters, and the line
 * that launches it. Nothing here knows what the kernel is for. A program never changes once read,
 * and may be used from any thread. */
#pragma once

#include "device/launch.h"
#include "device/sandbox/scalar.h"

#define KERNEL_SOURCE_LIMIT ((gsize)1024 * 1024)
#define KERNEL_CUSTOMS 3
#define KERNEL_MAX_PARAMETERS 48
#define KERNEL_MAX_ARGUMENT_BYTES 256

typedef struct {
    const char *name; /* for messages */
    const char *text;
    const char *folder; /* where its own headers are, or NULL */
    const char *entry;  /* "multiply" or "multiply<16>"; NULL leaves the choice to what follows */
    guint pointers_wanted;
    const char *name_wanted;  /* a regular expression, or NULL */
    guint custom;             /* which customary template numbers to guess: below KERNEL_CUSTOMS */
    ScalarType input, output; /* for a template's type parameters */
} KernelSource;

/* A parameter, a field of a struct passed by value ("A.width"), or a constant that the kernel
 * uses, such as `#define N 16`, which a run may give another value. */
typedef struct {
    char *name;
    char *declared_type; /* of its argument: "const Matrix" */
    ScalarType type;
    guint pointer_depth;
    gboolean is_const, is_assigned; /* of what it points to, as far as the text shows */
    gboolean is_constant;
    double value; /* a constant's, or what the host code passes; NaN if unknown */
    guint argument;
    gsize offset; /* within that argument */
} KernelParameter;

/* Which of x, y and z the kernel reads. */
typedef struct {
    gboolean thread[3], block[3], block_size[3], grid_size[3];
} KernelAxes;

typedef struct {
    char *source_name;
    char **kernel_names;
    char *entry; /* with its namespace and template arguments */
    guint line;
    guint numbers_guessed; /* of its template's arguments, those that nothing gave */

    KernelParameter parameters[KERNEL_MAX_PARAMETERS];
    guint parameter_count;

    KernelAxes axes;
    GArray *tile_sizes;  /* guint: shared arrays' sides, then named constants, each once */
    guint launch_bounds; /* 0 if it states none */
    gboolean has_shared, has_dynamic_shared, has_return;
    const char *hardware_only; /* what it uses that the emulator lacks, or NULL */

    char *launch_text; /* the <<<…>>> line, or NULL */
    guint launch_line;

    struct ProgramDetail *detail;
} KernelProgram;

KernelProgram *kernel_program_read(const KernelSource *source, GError **error);
void kernel_program_free(KernelProgram *program);

/* Arrays of values hold one for each parameter; NaN leaves that one as the program has it. */

typedef enum {
    TEXT_FOR_CARD,
    TEXT_FOR_EMULATOR,
    TEXT_FOR_EMULATOR_ANY_SIZE, /* the constants that have values get them anew for each run */
} DeviceTextKind;

/* The kernel and what it needs, each on its own line as before, with all host code blanked. */
char *kernel_program_device_text(const KernelProgram *program, DeviceTextKind kind,
                                 const double *values);

/* The toolkit's #include lines that this text needs. */
char *kernel_program_includes(const KernelProgram *program);

/* Whether the kernel or its helpers mention one of these blank-separated words. */
gboolean kernel_program_uses(const KernelProgram *program, const char *words);

/* Whether it is a copy of one of Lockstep's own kernels. */
gboolean kernel_program_is_builtin(const KernelProgram *program);

/* What the <<<…>>> line would ask for. */
typedef struct {
    Launch launch;
    gboolean knows_block, knows_grid, knows_shared;
    gboolean follows_sizes;   /* block or grid changes with them */
    gboolean for_other_sizes; /* the grid is known, but only for the program's own sizes */
} HostLaunch;

/* The value that the caller would give a host variable with this name, or NaN. */
typedef double (*HostNamer)(const char *name, gconstpointer data);

HostLaunch kernel_program_launch(const KernelProgram *program, const double *values,
                                 HostNamer namer, gconstpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelProgram, kernel_program_free)
