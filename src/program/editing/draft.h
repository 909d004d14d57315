/* The Program tab's inputs as they were typed, which is how a lab holds them. Whether the program
 * is confined is not among them, so that no file can lift the confinement. */
#pragma once

#include "base/inputs.h"
#include "program/inputs.h"

#define PROGRAM_UNNAMED_FILE "program.cu"

/* Any member may be left out. The Lab that it is in owns them. */
typedef struct {
    GPtrArray *sources; /* of NamedText: a name is a path, which starts from `folder` */
    char *folder;       /* NULL until the program has been opened from a file or saved as one */
    GPtrArray *digests; /* of NamedText: source_digest() of a file as it was last read or saved */

    char *arguments, *options; /* split at blanks, as a shell would */
    char *input;
    char *seconds;
    OPTIONAL(JournalCheck) check;
} ProgramDraft;

/* Fills `inputs`, which start as zeros and are to be cleared even on failure. */
gboolean program_draft_read(const ProgramDraft *draft, ProgramInputs *inputs, GError **error);

/* Whether both would make the same run. */
gboolean program_draft_same_run(const ProgramDraft *first, const ProgramDraft *second);

/* For a lab that is handed on, or that came from someone else: leaves no folder, no file's name
 * that leads out of one, and no -I or -L that does, since a run may read what those name. */
void program_draft_detach(ProgramDraft *draft);

/* Where a program with no folder works. It may not exist yet. */
char *program_scratch_folder(void);

/* `wanted`, or "name-2.cu" and so on if one of `sources` has that name. */
char *program_unused_name(const GPtrArray *sources, const char *wanted);
