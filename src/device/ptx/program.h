/* PTX, read and made ready to run: its kernels and its variables.
 *
 * Reading notes only where each function is. One is decoded when a kernel that reaches it is first
 * asked for, so a library's hundreds of unused kernels cost little. One thread at a time. */
#pragma once

#include "device/launch.h"

typedef struct PtxProgram PtxProgram;

/* A line of the user's source or of a header. `file` is NULL where the PTX does not say. */
typedef struct PtxSource {
    const char *file;
    guint line;
    const struct PtxSource *inlined_at; /* the call that this code was copied into, or NULL */
} PtxSource;

/* A __device__, __constant__ or __managed__ variable, or one of the compiler's own. */
typedef struct {
    const char *name; /* as the PTX spells it */
    guint64 size;
    guint alignment;
    gboolean is_constant, is_managed;
    guint64 address; /* the caller's to set, before the first kernel is asked for */
} PtxVariable;

typedef struct {
    guint offset, size; /* within the bytes of a launch's arguments */
} PtxParameter;

/* Why a card's result may differ from the emulator's without anything being wrong. */
typedef enum {
    PTX_TRAIT_APPROXIMATES = 1 << 0,   /* has an instruction that is only defined to be close */
    PTX_TRAIT_MAY_FUSE = 1 << 1,       /* leaves a product and a sum for ptxas to fuse */
    PTX_TRAIT_ORDER_MATTERS = 1 << 2,  /* has atomics whose result depends on who comes first */
    PTX_TRAIT_TENSOR_CORES = 1 << 3,   /* adds in an order that the PTX does not define */
    PTX_TRAIT_FILTERS = 1 << 4,        /* samples textures */
    PTX_TRAIT_READS_HARDWARE = 1 << 5, /* reads a clock, its place on the chip, or a heap address */
    PTX_TRAIT_GUESSES = 1 << 6,        /* it is not certain what ptxas made of some line */
} PtxTraits;

/* In these the emulator follows Hopper, running the machine code that the emulator was shown. */
#define PTX_TRAITS_OF_MACHINE_CODE (PTX_TRAIT_APPROXIMATES | PTX_TRAIT_MAY_FUSE)

typedef struct {
    const char *name; /* as the PTX spells it */
    const PtxParameter *parameters;
    guint parameter_count, parameter_bytes;
    guint shared_bytes;        /* static, of all that it calls too */
    guint local_bytes;         /* its own frame's */
    guint most_threads;        /* from __launch_bounds__, or 0 */
    Dim3 required_block;       /* all 0 if any block will do */
    PtxTraits traits;          /* of all that it can call too */
    const char *lacks;         /* the first thing in it that cannot be emulated, or NULL */
    const PtxSource *lack_at;  /* where that is */
    const PtxSource *guess_at; /* the first reason for PTX_TRAIT_GUESSES, or NULL */
} PtxKernel;

/* Reads texts that are linked with each other: one, unless they were compiled with -rdc. They are
 * copied. Fails with LOCKSTEP_ERROR_INPUT, and the line, on text that is not PTX. */
PtxProgram *ptx_program_read(const char *const *texts, guint count, GError **error);
void ptx_program_free(PtxProgram *program);

/* Tells the program what `ptxas -lineinfo` made of one of its texts, before any kernel is asked
 * for. Without that, it guesses what is fused. FALSE if the cubin is of none of them. */
gboolean ptx_program_add_machine_code(PtxProgram *program, const guint8 *cubin, gsize size);

guint ptx_program_count_variables(const PtxProgram *program);
PtxVariable *ptx_program_get_variable(PtxProgram *program, guint index);

/* Writes a variable's `size` first bytes. Every variable must have its address by now, since one
 * may start out pointing at another. */
void ptx_program_initialize_variable(const PtxProgram *program, guint index, guint8 *bytes);

/* The program owns the kernel. LOCKSTEP_ERROR_INPUT if there is none of this name, or its text is
 * damaged. A kernel that `lacks` something is no error, and runs until it gets there. */
const PtxKernel *ptx_program_get_kernel(PtxProgram *program, const char *name, GError **error);

/* In the order of the text. NULL past the last. */
const char *ptx_program_get_kernel_name(const PtxProgram *program, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxProgram, ptx_program_free)
