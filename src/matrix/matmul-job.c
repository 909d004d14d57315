/* Runs a job's steps in order: the product or the diagnosis, one entry's terms, and the report. */
#include "matrix/matmul-job.h"

#include "device/device-report.h"
#include "matrix/crossover.h"
#include "matrix/report/matmul-report.h"

MatmulJob *matmul_job_new(void)
{
    MatmulJob *job = g_new(MatmulJob, 1);
    *job = (MatmulJob){.type = FLOAT_F32, .notes = g_ptr_array_new_with_free_func(g_free)};
    return job;
}

void matmul_job_free(MatmulJob *job)
{
    if (!job)
        return;
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        sheet_clear(&job->operands[which]);
    user_kernel_free(job->traced);
    g_ptr_array_unref(job->notes);
    g_free(job);
}

MatmulRequest matmul_job_request(const MatmulJob *job, const Device *device)
{
    return (MatmulRequest){
        .a = job->operands[OPERAND_A].table,
        .b = job->operands[OPERAND_B].table,
        .type = job->type,
        .cpu_kernel = job->cpu_kernel,
        .device = device,
        .kernel = job->builtin,
    };
}

char *matmul_job_warning(const MatmulJob *job, const Device *device)
{
    const Table *a = job->operands[OPERAND_A].table, *b = job->operands[OPERAND_B].table;
    MatmulShape shape = {.m = a->rows, .n = b->columns, .k = a->columns};
    return job->traced ? diagnosis_watchdog_warning(device, shape) : NULL;
}

static gboolean multiply(MatmulOutcome *outcome, const MatmulJob *job, const MatmulRequest *request,
                         Progress *progress, GError **error)
{
    if (!job->traced) {
        outcome->result = matmul_run(request, progress, error);
        return outcome->result != NULL;
    }
    outcome->diagnosis = diagnosis_run(request, job->traced, progress, error);
    if (!outcome->diagnosis)
        return FALSE;
    if (outcome->diagnosis->fault)
        g_propagate_error(error, g_error_copy(outcome->diagnosis->fault));
    outcome->result = matmul_result_ref(outcome->diagnosis->result);
    return outcome->result != NULL;
}

/* The terms of an entry explain rounding. A fault has its own explanation. */
static gboolean worst_entry_is_telling(const MatmulOutcome *outcome)
{
    gboolean is_explained = outcome->result->verdict == VERDICT_WRONG && outcome->diagnosis &&
                            outcome->diagnosis->findings->len > 0;
    return outcome->result->measures.differing > 0 && !is_explained;
}

static gboolean follow_entry(MatmulOutcome *outcome, const MatmulJob *job, GError **error)
{
    if (!job->has_entry && !worst_entry_is_telling(outcome))
        return TRUE;
    const Measures *measures = &outcome->result->measures;
    outcome->evidence =
        entry_evidence_new(outcome->result, job->has_entry ? job->row : measures->worst_row,
                           job->has_entry ? job->column : measures->worst_column, error);
    return outcome->evidence != NULL;
}

static gboolean run_steps(MatmulOutcome *outcome, const MatmulJob *job, const Device *device,
                          Progress *progress, GError **error)
{
    MatmulRequest request = matmul_job_request(job, device);
    if (!multiply(outcome, job, &request, progress, error) || !follow_entry(outcome, job, error))
        return FALSE;
    if (job->finds_crossover)
        outcome->crossover = crossover_find(&request, &outcome->crossover_side, progress, error);
    return outcome->crossover || !job->finds_crossover;
}

MatmulOutcome *matmul_job_run(const MatmulJob *job, const Device *device, Progress *progress)
{
    MatmulOutcome *outcome = g_new0(MatmulOutcome, 1);
    if (!run_steps(outcome, job, device, progress, &outcome->error) && outcome->result) {
        /* A step after the product failed, and half of what was asked for is no answer. */
        g_clear_pointer(&outcome->result, matmul_result_unref);
        g_clear_pointer(&outcome->diagnosis, diagnosis_unref);
        g_clear_pointer(&outcome->evidence, entry_evidence_free);
    }
    outcome->report = matmul_report_new(job, device, outcome);
    return outcome;
}

MatmulOutcome *matmul_outcome_of_failure(const GError *error)
{
    MatmulOutcome *outcome = g_new(MatmulOutcome, 1);
    *outcome = (MatmulOutcome){.error = g_error_copy(error), .report = report_of_failure(error)};
    return outcome;
}

void matmul_outcome_free(MatmulOutcome *outcome)
{
    if (!outcome)
        return;
    matmul_result_unref(outcome->result);
    g_clear_error(&outcome->error);
    g_clear_pointer(&outcome->diagnosis, diagnosis_unref);
    g_clear_pointer(&outcome->evidence, entry_evidence_free);
    g_free(outcome->crossover);
    report_unref(outcome->report);
    g_free(outcome);
}
