/* Where a program works, and which files it may use. */
#pragma once

#include "device/compiler/compilation.h"
#include "program/inputs.h"

typedef struct {
    char *folder;
    /* The user's own folder was a personal one, and `folder` was made within it. */
    gboolean is_set_aside;
    gboolean is_scratch; /* it only stands for the user's own */
    GStrv command;
    char *name;               /* the program's argv[0] */
    char *temporary_folder;   /* its $TMPDIR */
    Confinement *confinement; /* NULL for none */
} Workplace;

Workplace *workplace_new(const ProgramInputs *inputs, const Compilation *compilation,
                         gboolean uses_card, GError **error);

/* Removes a folder that was set aside, if the program left nothing in it. Returns whether it did.
 */
gboolean workplace_tidy(const Workplace *workplace);

void workplace_free(Workplace *workplace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workplace, workplace_free)
