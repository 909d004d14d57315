/* Decoded PTX: what read/ makes, and machine/ and instructions/ run. */
#pragma once

#include "device/ptx/form.h"
#include "device/ptx/lanes.h"
#include "device/ptx/program.h"
#include "device/ptx/shape.h"

typedef struct PtxWarp PtxWarp;
typedef struct PtxInstruction PtxInstruction;
typedef struct PtxFunction PtxFunction;

/* A generic address says in its top byte which memory it is in. No host pointer has these bits,
 * so global addresses can be the host's own. */
#define PTX_WINDOW_SHIFT 56
#define PTX_SHARED_WINDOW ((guint64)1 << PTX_WINDOW_SHIFT)
#define PTX_LOCAL_WINDOW ((guint64)2 << PTX_WINDOW_SHIFT)
#define PTX_ARGUMENT_WINDOW ((guint64)3 << PTX_WINDOW_SHIFT)
#define PTX_FUNCTION_WINDOW ((guint64)4 << PTX_WINDOW_SHIFT)

/* Each shared array starts in the middle of a lot of its own, which is over twice as large as a
 * card's whole shared memory. So an address always tells which array it was meant for. */
#define PTX_LOT_SHIFT 19
#define PTX_LOT_COUNT (1U << (32 - PTX_LOT_SHIFT))
#define PTX_LOT_START(lot) (((guint32)(lot) << PTX_LOT_SHIFT) + (1U << (PTX_LOT_SHIFT - 1)))
#define PTX_MOST_SHARED_BYTES (1U << (PTX_LOT_SHIFT - 1))
enum { PTX_RESERVED_LOT, PTX_DYNAMIC_LOT, PTX_FIRST_FREE_LOT };

/* From Ampere on, a block's shared memory begins with this much for CUDA's own libraries. */
#define PTX_RESERVED_SHARED_BYTES 1024

/* A thread's stack starts here, so that a small negative index is still a local address. */
#define PTX_STACK_START 0x100000U
#define PTX_STACK_ALIGNMENT 16
#define PTX_MOST_STACK_BYTES (512U << 10) /* a card's limit for one thread */

/* In -G code, a local address says in its spare bits which array it was taken from. */
#define PTX_TAG_SHIFT 32
#define PTX_MOST_TAGS ((1U << (PTX_WINDOW_SHIFT - PTX_TAG_SHIFT)) - 1)

typedef struct {
    const void *constant; /* its value in every lane; NULL for a register */
    gint64 displacement;  /* of an address: what is added to the value */
    guint32 offset;       /* of a register in its frame; while decoding, its number */
    guint8 lane_bytes;    /* 4, which narrower types take too, or 8; 0 for a predicate */
    guint8 type;          /* a PtxType: as what the instruction takes it */
    guint8 is_negated;    /* of a predicate */
    guint8 is_address;
    guint8 is_in_frame; /* of an address: it counts from the start of the function's stack */
    guint8 is_in_depot; /* of an address: it is a fixed place among the function's variables */
    guint16 variable;   /* which of the function's `locals` that or a register is, from 1; or 0 */
} PtxOperand;

/* Carries out an instruction for `lanes`, of which there is at least one. */
typedef void (*PtxExecute)(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* What an instruction computes in one lane. Its sources come extended as their types say. */
typedef guint64 (*PtxMeaning)(const PtxForm *form, guint64 a, guint64 b, guint64 c, guint64 d);

/* Of a collective: gives `lanes`, whose frame has these `registers`, their results. */
typedef void (*PtxFinish)(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                          PtxLanes lanes);

/* What an instruction is to those who must know more of it than how to run it. */
typedef enum {
    PTX_COMPUTES,
    PTX_MULTIPLIES, /* floats, and ptxas may fuse it with an add */
    PTX_ADDS,
    PTX_DIVIDES, /* whole numbers */
    PTX_MOVES,
    PTX_MOVES_BITS, /* picks or rearranges them, and does no arithmetic */
    PTX_LOADS,
    PTX_STORES,
    PTX_MOVES_MATRIX, /* to or from memory, by the whole warp as one */
    PTX_IS_ATOMIC,
    PTX_FENCES,
    PTX_SHUFFLES,
    PTX_JOINS_LANES, /* __syncwarp() */
    PTX_CALLS_LIBRARY,
    PTX_BRANCHES,
    PTX_LEAVES, /* a function or the kernel */
} PtxRole;

/* One row of the instruction set. */
typedef struct {
    /* The opcode, and any words that tell this row from others: "mul.wide". */
    const char *spelling;
    guint32 types; /* that its first type may be */
    /* A letter for each operand or braced vector, the results before "=", and any after "?"
     * optional. T is of the first type, S of the second, and W twice as wide as T. p is a
     * predicate, u and s are 32 bits unsigned and signed, q is 64, and f is f32. A is an address.
     * A "*" lets the one before it be a vector, and "|" lets a predicate follow it after a bar.
     * The one after a "~" is left out if only one operand remains. */
    const char *operands;
    PtxMeaning meaning;
    PtxExecute execute; /* NULL to apply `meaning` to each lane */
    PtxFinish finish;
    PtxModifiers heeds;
    PtxTraits traits;
    PtxRole role;
    /* May be NULL. Checks what the rest cannot say, and may choose another `execute`. */
    gboolean (*prepare)(PtxInstruction *instruction);
} PtxOpcode;

/* A parameter or a result. Those of a function are on the stack. */
typedef struct {
    const char *name;
    guint offset, size;
    /* Of a kernel's parameter in -G code, as PtxDebugVariable has them; else NULL. */
    const char *variable;
    const PtxShape *shape, *target;
} PtxSlot;

/* One of the user's variables, in a register or on the stack. */
typedef struct {
    const char *name;
    const PtxShape *shape;
    const PtxFunction *function;
    gboolean is_on_stack;
    guint offset; /* from the start of the function's stack */
    guint tag;    /* of an array's addresses, or 0 */
} PtxLocal;

typedef struct {
    PtxFunction *callee;         /* NULL if it is called through a pointer */
    GArray *arguments, *results; /* PtxSlot, in the caller's frame */
} PtxCall;

#define PTX_MOST_GROUPS 8 /* of operands, a vector counting as one */

struct PtxInstruction {
    PtxExecute execute;
    PtxOperand *operands; /* the results, then the sources */
    PtxOperand guard;
    guint8 is_guarded, result_count, operand_count;
    guint8 result_is_unused, is_in_loop;
    guint8 group_count, group_sizes[PTX_MOST_GROUPS];
    union {
        const PtxInstruction *target; /* of a branch */
        gsize target_index;           /* the same, while decoding */
        guint line;                   /* of arithmetic, while decoding: in the PTX text */
        const PtxCall *call;
        const char *lack; /* what an instruction that cannot be run needs */
    };
    const PtxOpcode *opcode;
    const PtxSource *source;
    PtxForm form;
};

typedef struct {
    const char *name;
    guint size, alignment;
    guint lot;             /* 0 until a function uses it */
    const PtxShape *shape; /* or NULL */
} PtxSharedArray;

struct PtxFunction {
    const char *name;
    guint64 address;
    gboolean is_kernel;
    GArray *parameters, *results; /* PtxSlot */

    /* The rest is there once it has been decoded. */
    PtxInstruction *code;
    guint instruction_count;
    guint register_bytes;
    guint lasting_bytes; /* of those, at the start: registers that may be read before any write */
    guint stack_bytes;   /* a multiple of 16 */
    GPtrArray *callees;  /* PtxFunction */
    GPtrArray *shared;   /* PtxSharedArray */
    GArray *locals;      /* PtxLocal; empty unless it is -G code */
    gboolean has_local_arrays, calls_by_pointer;
    PtxTraits traits;
    const PtxInstruction *first_lack;
    const PtxSource *guess_at;
};

/* Where a shared array is in a block's memory. */
typedef struct {
    const char *name;
    guint offset, size;
    const PtxShape *shape; /* or NULL */
} PtxSharedPlace;

/* A kernel with all that it can call. A PtxKernel is always the start of one. */
typedef struct {
    PtxKernel kernel;
    PtxProgram *program;
    const PtxFunction *function;
    GArray *shared_places; /* PtxSharedPlace; the first two are the reserved and the dynamic */
    guint16 *place_of_lot; /* an index into those, plus 1; 0 for a lot that it does not use */
} PtxLinkedKernel;

/* Any thread. NULL if no decoded function has this address. */
const PtxFunction *ptx_program_find_function(const PtxProgram *program, guint64 address);

/* Any thread. NULL if no array has this tag. */
const PtxLocal *ptx_program_find_tagged(const PtxProgram *program, guint64 tag);

/* Any thread. Of the variable at this address; NULL if there is none, or no -G code describes it.
 */
const PtxShape *ptx_program_find_global_shape(const PtxProgram *program, guint64 address);

/* For a block that is alone. The kernel at this address, made ready to launch; or NULL. */
const PtxKernel *ptx_program_find_kernel(PtxProgram *program, guint64 address);

/* Any thread. The same line, as reached from the call at `caller`. The program owns it. */
const PtxSource *ptx_program_nest_source(PtxProgram *program, const PtxSource *source,
                                         const PtxSource *caller);
