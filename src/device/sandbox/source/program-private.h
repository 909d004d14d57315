#pragma once

#include "device/sandbox/program.h"
#include "device/sandbox/source/host-code.h"

typedef struct ProgramDetail {
    SourceUnit *unit;
    const SourceDeclaration *kernel;
    gboolean *kept;              /* for each declaration, whether the kernel needs it */
    GHashTable *used;            /* every name in those */
    LaunchSite site;             /* its name is NULL if there is no launch */
    GHashTable *template_types;  /* name → the spelling of its type */
    GHashTable *template_values; /* name → whole number */
    SourceExtent constants[KERNEL_MAX_PARAMETERS]; /* where each constant's value is written */
} ProgramDetail;

/* The stages of kernel_program_read(). */
void program_instantiate(KernelProgram *program, const KernelSource *source);
gboolean program_read_parameters(KernelProgram *program, GError **error);
void program_read_constants(KernelProgram *program);
void program_read_launch(KernelProgram *program);

/* SCALAR_UNKNOWN if the tokens spell no number type. */
ScalarType program_scalar_type(const KernelProgram *program, SourceTokens type);

/* Whether a member of a struct is a method that only the host can call. */
gboolean declaration_is_host_function(const SourceDeclaration *declaration);
