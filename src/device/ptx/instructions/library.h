/* The functions that a kernel calls and CUDA would supply. Their arguments are on the caller's
 * stack, and each runs for one lane after another, with its block alone. */
#pragma once

#include "device/ptx/code.h"

/* One lane's call. */
typedef struct {
    PtxWarp *warp;
    const PtxInstruction *instruction;
    guint lane;
} PtxLibraryCall;

typedef struct {
    PtxOpcode opcode;
    guint64 (*function)(const PtxLibraryCall *call); /* returns its result */
} PtxLibraryFunction;

/* A row of a table. One with no function ends it. */
#define PTX_LIBRARY_ROW(name, carry_out, ...)                                                      \
    {                                                                                              \
        .opcode = {.spelling = (name),                                                             \
                   .execute = ptx_execute_library_call,                                            \
                   .role = PTX_CALLS_LIBRARY,                                                      \
                   __VA_ARGS__},                                                                   \
        .function = (carry_out)                                                                    \
    }

extern const PtxLibraryFunction ptx_launching_functions[];

void ptx_execute_library_call(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* An argument's first 8 bytes, or as many as fit `size`. What is missing is zero. */
guint64 ptx_call_argument(const PtxLibraryCall *call, guint index);
void ptx_call_copy_argument(const PtxLibraryCall *call, guint index, gpointer bytes, gsize size);
