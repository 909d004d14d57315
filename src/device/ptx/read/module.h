/* Private to the reader: a program as it is after its outline has been read. */
#pragma once

#include "device/ptx/code.h"
#include "device/ptx/debug/debug-info.h"

typedef struct PtxModule PtxModule;

/* A place in a variable that starts out holding an address. */
typedef struct {
    guint64 offset;
    guint bytes, shift; /* which bytes of the address */
    const char *symbol;
    gint64 addend;
} PtxRelocation;

typedef struct {
    PtxVariable variable;
    const PtxModule *module;
    GByteArray *initial;   /* the rest is zero */
    GArray *relocations;   /* PtxRelocation */
    const PtxShape *shape; /* once -G code has used it; or NULL */
} PtxGlobal;

typedef struct {
    PtxFunction function;
    const PtxModule *module;
    PtxLexer body;         /* at its opening brace */
    guint parameter_bytes; /* with the results */
    guint most_threads;
    Dim3 required_block;
    gboolean needs_clusters;
    PtxLinkedKernel *linked; /* once it has been asked for */
} PtxDefinition;

/* One of the three is set. */
typedef struct {
    PtxGlobal *global;
    PtxSharedArray *shared;
    PtxDefinition *definition;
} PtxSymbol;

/* One text. Names are kept once, so these tables go by their addresses. */
struct PtxModule {
    char *text;
    GHashTable *symbols; /* PtxSymbol by name; what it only declares is not here */
    GHashTable *files;   /* names by the number that .loc gives */
    PtxDebugSections debug_sections;
    PtxDebugInfo *debug_info; /* once it has been asked for */
    GArray *machine_lines;    /* from ptx_machine_code_read(), or NULL */
};

struct PtxProgram {
    GStringChunk *strings;
    GPtrArray *modules, *globals, *definitions;
    GPtrArray *kernels;    /* those of the definitions that are */
    GHashTable *exported;  /* PtxSymbol by name */
    GHashTable *addressed; /* PtxDefinition by its address */
    GPtrArray *blocks;     /* of memory, which go with the program */
    GPtrArray *arrays;     /* GArray, likewise */
    GHashTable *constants; /* their lanes by value and width */
    GPtrArray *tagged;     /* PtxLocal by its tag, from 1 */
    guint lot_count;

    GMutex source_lock;
    GHashTable *sources; /* a set of PtxSource */
};

/* Zeroed memory, and an array, that last as long as the program. */
gpointer ptx_program_allocate(PtxProgram *program, gsize bytes);
GArray *ptx_program_new_array(PtxProgram *program, guint element_bytes);

/* `name` must be one of the program's strings. */
const PtxSymbol *ptx_program_find_symbol(const PtxProgram *program, const PtxModule *module,
                                         const char *name);

/* The program's one copy of this place. */
const PtxSource *ptx_program_keep_source(PtxProgram *program, PtxSource source);

/* Reads a module's variables and the heads of its functions into the program. */
gboolean ptx_module_read_outline(PtxModule *module, PtxProgram *program, GError **error);

/* NULL unless it is -G code. */
PtxDebugInfo *ptx_module_get_debug_info(const PtxModule *module, PtxProgram *program);

/* Fills in the function's code. */
gboolean ptx_definition_decode(PtxDefinition *definition, PtxProgram *program, GError **error);

/* Decodes all that a kernel can call, and lays out its shared memory. */
PtxLinkedKernel *ptx_kernel_link(PtxDefinition *kernel, PtxProgram *program, GError **error);
