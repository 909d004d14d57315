#include "cli/matrix/matrix-commands.h"

#include "base/errors.h"
#include "base/file.h"
#include "base/number.h"
#include "base/table/table-file.h"
#include "cli/matrix/diagnosis-output.h"
#include "cli/matrix/kernel-options.h"
#include "cli/matrix/report-output.h"
#include "matrix/crossover.h"

#include <glib/gi18n.h>

typedef struct {
    Invocation invocation;
    char *output, *type, *kernel, *cpu_kernel, *entry;
    gboolean crossover;
    KernelOptions options;

    MatmulRequest request;
    GPtrArray *notes;
    guint64 place[2]; /* --entry, from 1 */
    UserKernel *own;
    Diagnosis *diagnosis;
    MatmulResult *report; /* NULL if the user's kernel was stopped */
    EntryEvidence *evidence;
    char *crossover_sentence;
    gsize crossover_side;
} Matmul;

static void matmul_clear(Matmul *self)
{
    invocation_clear(&self->invocation);
    g_free(self->output);
    g_free(self->type);
    g_free(self->kernel);
    g_free(self->cpu_kernel);
    g_free(self->entry);
    kernel_options_clear(&self->options);
    user_kernel_free(self->own);
    g_clear_pointer(&self->diagnosis, diagnosis_unref);
    table_unref(self->request.a);
    table_unref(self->request.b);
    g_ptr_array_unref(self->notes);
    g_clear_pointer(&self->report, matmul_result_unref);
    g_clear_pointer(&self->evidence, entry_evidence_free);
    g_free(self->crossover_sentence);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matmul, matmul_clear)

static gboolean read_options(Matmul *self, GError **error)
{
    MatmulRequest *request = &self->request;
    if (self->entry && number_parse_size(g_strdelimit(self->entry, ",", 'x'), self->place, 2) != 2)
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("--entry takes a row and a column, counted from 1, such as 2,3."));
    if (self->kernel && g_ascii_strcasecmp(self->invocation.device, "cpu") == 0)
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("--kernel needs a GPU or the emulator. For the CPU, use --cpu-kernel."));
    if (!kernel_options_read(&self->options, self->kernel, &request->kernel, &self->own, error))
        return FALSE;
    if (self->own && self->crossover)
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("--crossover times only built-in kernels, with their own launch."));
    return (!self->type || float_format_parse(self->type, &request->type, error)) &&
           (!self->cpu_kernel || cpu_kernel_parse(self->cpu_kernel, &request->cpu_kernel, error)) &&
           (!self->output || table_check_save_path(self->output, error));
}

static Table *read_operand(Matmul *self, const char *path, GError **error)
{
    g_autofree char *name = file_display_name(path);
    g_autofree char *phase = g_strdup_printf(_("Reading %s…"), name);
    progress_phase(self->invocation.progress, phase, 0, 1);
    return table_read_file(path, self->notes, self->invocation.progress, error);
}

static gboolean read_operands(Matmul *self, GError **error)
{
    MatmulRequest *request = &self->request;
    char **paths = self->invocation.operands;
    request->a = read_operand(self, paths[0], error);
    if (request->a)
        request->b = g_str_equal(paths[0], paths[1]) ? table_ref(request->a)
                                                     : read_operand(self, paths[1], error);
    for (guint i = 0; i < self->notes->len; i++)
        cli_note("%s", (const char *)self->notes->pdata[i]);
    if (!request->b || !product_check_shapes(request->a, request->b, error))
        return FALSE;
    return (self->place[0] <= request->a->rows && self->place[1] <= request->b->columns) ||
           fail(error, LOCKSTEP_ERROR_INPUT, _("--entry is outside C, which is %zu×%zu."),
                request->a->rows, request->b->columns);
}

static gboolean gather_evidence(Matmul *self, GError **error)
{
    const Measures *measures = &self->report->measures;
    if (!self->entry && measures->differing == 0)
        return TRUE;
    self->evidence =
        entry_evidence_new(self->report, self->entry ? self->place[0] - 1 : measures->worst_row,
                           self->entry ? self->place[1] - 1 : measures->worst_column, error);
    return self->evidence != NULL;
}

/* The terms of an entry explain rounding. A fault has its own explanation. */
static gboolean run_own_kernel(Matmul *self, GError **error)
{
    const MatmulRequest *request = &self->request;
    g_autofree char *warning = diagnosis_watchdog_warning(
        request->device, (MatmulShape){request->a->rows, request->b->columns, request->a->columns});
    if (warning)
        cli_note("%s", warning);
    if (!(self->diagnosis = diagnosis_run(request, self->own, self->invocation.progress, error)))
        return FALSE;
    const char *path = self->options.export_path;
    if (g_strcmp0(path, "-") == 0)
        cli_yield_stdout();
    if (path && !file_save_text(path, self->diagnosis->standalone, error))
        return FALSE;
    if (!self->diagnosis->result)
        return TRUE;
    self->report = matmul_result_ref(self->diagnosis->result);
    return (self->report->verdict == VERDICT_WRONG && self->diagnosis->findings->len &&
            !self->entry) ||
           gather_evidence(self, error);
}

static gboolean run(Matmul *self, GError **error)
{
    Progress *progress = self->invocation.progress;
    if (!(self->request.device = cli_find_device(&self->invocation, error)))
        return FALSE;
    if (self->own)
        return run_own_kernel(self, error);
    return (self->report = matmul_run(&self->request, progress, error)) &&
           gather_evidence(self, error) &&
           (!self->crossover || (self->crossover_sentence = crossover_find(
                                     &self->request, &self->crossover_side, progress, error)));
}

static gboolean save(Matmul *self, GError **error)
{
    if (g_str_equal(self->output, "-"))
        cli_yield_stdout();
    progress_phase(self->invocation.progress, _("Saving…"), 0, 1);
    return table_save(self->report->sides[SIDE_GPU].c, self->output, self->invocation.progress,
                      error);
}

static void print(const Matmul *self)
{
    if (!self->invocation.json) {
        if (self->report)
            report_print(self->report, self->evidence);
        if (self->diagnosis)
            diagnosis_print(self->diagnosis);
        if (self->crossover)
            cli_print("%s\n", self->crossover_sentence);
        return;
    }
    g_autoptr(JsonBuilder) json = json_begin();
    if (self->report)
        report_add_json(json, self->report, self->evidence);
    if (self->diagnosis)
        diagnosis_add_json(json, self->diagnosis, self->request.device);
    json_array(json, "notes");
    for (guint i = 0; i < self->notes->len; i++)
        json_text(json, NULL, self->notes->pdata[i]);
    for (guint i = 0; self->diagnosis && i < self->diagnosis->notes->len; i++)
        json_text(json, NULL, self->diagnosis->notes->pdata[i]);
    json_builder_end_array(json);
    if (self->crossover)
        json_count(json, "crossover", self->crossover_side);
    json_print(json);
}

Status matmul_command(const Command *command, char **arguments)
{
    g_auto(Matmul) self = {.request.type = FLOAT_F32,
                           .notes = g_ptr_array_new_with_free_func(g_free)};
    const GOptionEntry general[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self.output,
         N_("Save the GPU's product as .csv, .tsv, .txt, .mtx or .npy"), N_("FILE")},
        {"type", 0, 0, G_OPTION_ARG_STRING, &self.type, N_("f32 (the default), f64, f16 or bf16"),
         N_("TYPE")},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &self.kernel,
         N_("naive, shared (the default), cublas, another built-in kernel, or your own file"),
         N_("NAME|FILE.cu")},
        {"cpu-kernel", 0, 0, G_OPTION_ARG_STRING, &self.cpu_kernel,
         N_("auto (the default), plain or openblas"), N_("NAME")},
        {"entry", 0, 0, G_OPTION_ARG_STRING, &self.entry,
         N_("Show this entry term by term, instead of the worst"), N_("ROW,COLUMN")},
        {"crossover", 0, 0, G_OPTION_ARG_NONE, &self.crossover,
         N_("Also find the size at which the GPU overtakes the CPU"), NULL},
    };
    GOptionEntry entries[G_N_ELEMENTS(general) + KERNEL_OPTION_COUNT + 1] = {0};
    memcpy(entries, general, sizeof general);
    kernel_options_describe(&self.options, entries + G_N_ELEMENTS(general));
    g_autoptr(GError) error = NULL;
    if (!invocation_parse(&self.invocation, command, arguments, entries, 2, 2, &error) ||
        !read_options(&self, &error) || !read_operands(&self, &error) || !run(&self, &error) ||
        (self.output && self.report && !save(&self, &error)))
        return cli_fail(error);
    print(&self);
    return self.report ? cli_status_for(self.report->verdict) : cli_fail(self.diagnosis->fault);
}
