/* All that the window or the command line may ask of one product, and all that comes of it.
 * Both hand in the same job, so both present the same report. */
#pragma once

#include "matrix/diagnosis/diagnosis.h"
#include "matrix/draft.h"
#include "matrix/entry-evidence.h"
#include "report/report.h"

/* It owns its members, so it may be handed to another thread. */
typedef struct {
    Sheet operands[OPERAND_COUNT];
    FloatFormat type;
    CpuKernel cpu_kernel;
    const MatmulKernel *builtin; /* NULL for a kernel of the user's own */
    /* The source to compile and trace. NULL for a built-in kernel that runs as it is. */
    UserKernel *traced;

    gboolean has_entry; /* to show term by term, instead of the worst */
    gsize row, column;  /* from 0, and within C */
    gboolean finds_crossover;
    GPtrArray *notes; /* sentences on how the operands were read */
} MatmulJob;

/* It has no operands yet, and is in f32. */
MatmulJob *matmul_job_new(void);
void matmul_job_free(MatmulJob *job);

/* Borrows from the job. */
MatmulRequest matmul_job_request(const MatmulJob *job, const Device *device);

/* What to tell the user before the job is run on this device, or NULL. */
char *matmul_job_warning(const MatmulJob *job, const Device *device);

/* Nothing changes it once it is made. It has either a result or an error. */
typedef struct {
    MatmulResult *result;
    GError *error;           /* with a diagnosis, this is what stopped the kernel */
    Diagnosis *diagnosis;    /* of a traced kernel that was launched, or NULL */
    EntryEvidence *evidence; /* or NULL */
    char *crossover;         /* its sentence, if it was asked for */
    gsize crossover_side;
    Report *report;
} MatmulOutcome;

/* Worker threads only. A job that fails or is cancelled has an outcome too, with a report. */
MatmulOutcome *matmul_job_run(const MatmulJob *job, const Device *device, Progress *progress);

/* For a job that never began. */
MatmulOutcome *matmul_outcome_of_failure(const GError *error);
void matmul_outcome_free(MatmulOutcome *outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatmulJob, matmul_job_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatmulOutcome, matmul_outcome_free)
