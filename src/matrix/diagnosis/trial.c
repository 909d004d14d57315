/* Runs the kernel in its sandbox with C poisoned beforehand, so that unwritten entries show. */
#include "matrix/diagnosis/trial.h"

#include "base/host-memory.h"
#include "base/seeded.h"
#include "device/fault.h"

#include <glib/gi18n.h>
#include <math.h>

/* Repeated, this is a NaN in every format, and no number that a kernel is likely to compute. */
#define POISON G_GUINT64_CONSTANT(0x7FFD7FFD7FFD7FFD)
/* Recording each entry's writers takes 16 bytes, so this is 64 MiB. */
#define MOST_ENTRIES_WITH_WRITERS ((gsize)4 << 20)
/* Shared memory is counted in whole units of this many bytes. */
#define SHARED_GRANULE 256

typedef struct {
    SandboxRun run;
    gpointer owned[ROLE_ZEROS + 1];
} Buffers;

static void buffers_clear(Buffers *buffers)
{
    for (gsize i = 0; i < G_N_ELEMENTS(buffers->owned); i++)
        g_free(buffers->owned[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffers, buffers_clear)

static SandboxBuffer *add_buffer(Buffers *buffers, const KernelBinding *binding, ParameterRole role,
                                 gsize count, gpointer borrowed, GError **error)
{
    const KernelParameter *parameter = &binding->program->parameters[binding_find(binding, role)];
    SandboxBuffer *buffer = &buffers->run.buffers[buffers->run.buffer_count++];
    *buffer = (SandboxBuffer){
        .name = parameter->name,
        .type = parameter->type,
        .count = count,
        .data = borrowed,
        .is_output = role == ROLE_C,
    };
    if (!borrowed)
        buffer->data = buffers->owned[role] = host_memory_alloc(
            (double)count * (double)scalar_size(buffer->type), _("The kernel’s arrays"), error);
    return buffer->data ? buffer : NULL;
}

static gboolean add_input(Buffers *buffers, const KernelBinding *binding, ParameterRole role,
                          const Table *table, GError **error)
{
    gboolean transposed = binding->bound[binding_find(binding, role)].transposed;
    gboolean as_is = !transposed && binding_type(binding, role) == scalar_of_format(table->format);
    SandboxBuffer *buffer =
        add_buffer(buffers, binding, role, table_count(table), as_is ? table->values : NULL, error);
    for (gsize row = 0; buffer && !as_is && row < table->rows; row++)
        for (gsize column = 0; column < table->columns; column++)
            scalar_store(buffer->type, buffer->data,
                         transposed ? column * table->rows + row : row * table->columns + column,
                         table_get(table, row, column));
    return buffer != NULL;
}

/* Minus zero adds like zero, and shows afterwards whether anything was added. */
static guint64 first_bits(ScalarType type, gboolean zeroed)
{
    guint64 bits = POISON;
    if (zeroed)
        scalar_store(type, &bits, 0, -0.0);
    return bits;
}

static gboolean add_buffers(Buffers *buffers, const KernelBinding *binding, const TrialSetup *setup,
                            MatmulShape shape, GError **error)
{
    SandboxBuffer *c = NULL;
    if (!add_input(buffers, binding, ROLE_A, setup->a, error) ||
        !add_input(buffers, binding, ROLE_B, setup->b, error) ||
        !(c = add_buffer(buffers, binding, ROLE_C, shape.m * shape.n, NULL, error)))
        return FALSE;
    for (ParameterRole input = ROLE_A; input <= ROLE_B; input++)
        buffers->run.buffers[input].has_zero_margins = setup->is_watched;
    gsize size = scalar_size(c->type), bytes = c->count * size;
    guint64 bits = first_bits(c->type, setup->zeroed);
    memcpy(c->data, &bits, size);
    for (gsize done = size; done < bytes; done *= 2)
        memcpy((char *)c->data + done, c->data, MIN(done, bytes - done));
    gsize largest = MAX(c->count, MAX(table_count(setup->a), table_count(setup->b)));
    return binding_find(binding, ROLE_ZEROS) < 0 ||
           add_buffer(buffers, binding, ROLE_ZEROS, largest, NULL, error);
}

static void read_product(Trial *trial, const SandboxBuffer *c, gboolean zeroed)
{
    guint64 bits = first_bits(c->type, zeroed);
    gsize size = scalar_size(c->type);
    gboolean knows_writers = trial->writers && trial->result->trace.complete;
    for (gsize i = 0; i < c->count; i++) {
        const char *entry = (const char *)c->data + i * size;
        trial->untouched[i] = knows_writers
                                  ? !trial->writers[i].first
                                  : *entry == *(char *)&bits && !memcmp(entry, &bits, size);
        table_put(trial->c, i,
                  trial->untouched[i] ? (zeroed ? 0 : NAN) : scalar_load(c->type, c->data, i));
    }
}

static SandboxResult *refusal(const KernelSubject *subject, const Launch *launch)
{
    GError *fault = NULL;
    if (launch_check(launch, subject->device, &fault))
        return NULL;
    SandboxResult *result = g_new0(SandboxResult, 1);
    result->stop = STOP_CUDA_ERROR;
    result->fault = fault;
    result->output = g_strdup("");
    return result;
}

/* Running out of memory, say, is the device's trouble and no finding about the kernel. */
static gboolean is_kernels_doing(const GError *fault)
{
    return fault->code == FAULT_INVALID_CONFIGURATION ||
           (fault->code >= FAULT_ILLEGAL_ADDRESS && fault->code <= FAULT_LAUNCH_FAILURE);
}

Trial *trial_run(KernelSubject *subject, TrialRunner *runner, const TrialSetup *setup,
                 GError **error)
{
    const KernelBinding *binding = &subject->binding;
    MatmulShape shape = {setup->a->rows, setup->b->columns, setup->a->columns};
    g_autoptr(Trial) trial = g_new0(Trial, 1);
    *trial = (Trial){
        .shape = shape,
        .launch = setup->launch,
        .result = refusal(subject, &setup->launch),
    };
    double values[KERNEL_MAX_PARAMETERS];
    binding_values(binding, shape, setup->launch.block.x, values);
    g_auto(Buffers) buffers = {
        .run =
            {
                .launch = setup->launch,
                .values = values,
                .seconds = subject->kernel->seconds,
                .access_budget = ACCESS_BUDGET,
                .first_block_only = setup->first_block_only,
            },
    };
    FloatFormat format = sum_format(scalar_format(binding_type(binding, ROLE_A)));
    if (!add_buffers(&buffers, binding, setup, shape, error) ||
        !(trial->c = table_new(shape.m, shape.n, format, error)))
        return NULL;

    SandboxBuffer *c = &buffers.run.buffers[ROLE_C];
    trial->untouched = g_malloc(c->count);
    if (setup->with_writers && runner == &subject->traced && c->count <= MOST_ENTRIES_WITH_WRITERS)
        c->writers = trial->writers = g_new0(TraceWriters, c->count);
    if (!trial->result &&
        !(trial->result = sandbox_run(runner->sandbox, &buffers.run, subject->progress, error)))
        return NULL;
    if (trial->result->fault && !is_kernels_doing(trial->result->fault)) {
        g_propagate_error(error, g_steal_pointer(&trial->result->fault));
        return NULL;
    }
    read_product(trial, c, setup->zeroed);
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial)
{
    if (!trial)
        return;
    sandbox_result_free(trial->result);
    table_unref(trial->c);
    g_free(trial->untouched);
    g_free(trial->writers);
    g_free(trial);
}

static gboolean has_nan(const Table *table)
{
    for (gsize i = 0; i < table_count(table); i++)
        if (isnan(table_at(table, i)))
            return TRUE;
    return FALSE;
}

static gboolean run_traced(KernelSubject *subject, TrialSetup *setup, Trial **trial, GError **error)
{
    if (!(*trial = trial_run(subject, &subject->traced, setup, error)))
        return FALSE;
    if (setup->zeroed || !trace_find(&(*trial)->result->trace, TRACE_READ_UNWRITTEN, FALSE))
        return TRUE;
    setup->zeroed = subject->needs_zeroed_c = TRUE;
    trial_free(*trial);
    return run_traced(subject, setup, trial, error);
}

/* Without a trace, a kernel is known to read C if zeros cure what poison spoils. */
static gboolean run_real(KernelSubject *subject, TrialSetup *setup, Trial **trial, GError **error)
{
    MatmulShape shape = {setup->a->rows, setup->b->columns, setup->a->columns};
    TrialRunner *runner = subject_real_runner(subject, shape, error);
    if (!runner || !(*trial = trial_run(subject, runner, setup, error)))
        return FALSE;
    if (subject->traced.build || setup->zeroed || (*trial)->result->fault || !has_nan((*trial)->c))
        return TRUE;
    setup->zeroed = TRUE;
    g_autoptr(Trial) second = trial_run(subject, runner, setup, error);
    if (!second)
        return FALSE;
    for (gsize i = 0; i < table_count(second->c); i++)
        subject->needs_zeroed_c |= isnan(table_at((*trial)->c, i)) && !second->untouched[i] &&
                                   !isnan(table_at(second->c, i));
    setup->zeroed = subject->needs_zeroed_c;
    if (setup->zeroed) {
        trial_free(*trial);
        *trial = g_steal_pointer(&second);
    }
    return TRUE;
}

/* Where nobody said how much dynamic shared memory to give, the trace shows how much is used. */
static gsize shared_bytes_needed(const Trial *traced)
{
    const KernelTrace *trace = traced ? &traced->result->trace : NULL;
    gsize left = trace ? USUAL_SHARED_BYTES : USUAL_SHARED_BYTES * 2 / 3, used = 0;
    for (guint i = 0; trace && i < trace->array_count; i++) {
        const TraceArray *array = &trace->arrays[i];
        if (array->is_dynamic)
            used = divide_up(array->bytes_reached, SHARED_GRANULE) * SHARED_GRANULE;
        else if (array->is_shared)
            left -= MIN(left, divide_up(array->bytes, SHARED_GRANULE) * SHARED_GRANULE);
    }
    return trace && trace->blocks_traced ? used : left;
}

/* A kernel that adds to C may rightly skip an entry whose sum is zero. */
static guint64 count_unwritten(Trial *trial, const TrialSetup *setup)
{
    const guint64 most_terms_checked = 100000000;
    guint64 count = 0, checked = 0;
    for (gsize i = 0; i < table_count(trial->c); i++) {
        if (trial->untouched[i] && setup->zeroed) {
            checked += trial->shape.k;
            trial->untouched[i] = checked > most_terms_checked
                                      ? count > 0
                                      : partial_product(setup->a, setup->b, i / trial->shape.n,
                                                        i % trial->shape.n, trial->shape.k) != 0;
        }
        count += trial->untouched[i];
    }
    return count;
}

Examination *examine(KernelSubject *subject, const Table *a, const Table *b,
                     LaunchGeometry geometry, ExamineMode mode, GError **error)
{
    g_autoptr(Examination) self = g_new0(Examination, 1);
    TrialSetup setup = {
        .a = a,
        .b = b,
        .launch = geometry.launch,
        .zeroed = subject->needs_zeroed_c,
        .with_writers = TRUE,
        .is_watched = TRUE,
    };
    if (subject->traced.build && !run_traced(subject, &setup, &self->traced, error))
        return NULL;
    if (geometry.shared_origin == ORIGIN_LOCKSTEP && geometry.launch.shared_bytes)
        setup.launch.shared_bytes = geometry.launch.shared_bytes =
            shared_bytes_needed(self->traced);
    self->geometry = geometry;

    const SandboxResult *traced = self->traced ? self->traced->result : NULL;
    setup.is_watched = traced && traced->stop == STOP_NONE;
    gboolean settled =
        traced && (traced->trace.complete || traced->fault || mode == EXAMINE_TRACE_ONLY);
    if ((!settled || (mode == EXAMINE_ON_DEVICE && subject->device->kind == DEVICE_GPU)) &&
        !run_real(subject, &setup, &self->real, error))
        return NULL;
    Trial *shown = self->real ? self->real : self->traced;
    self->shown = shown;
    self->unwritten = count_unwritten(shown, &setup);
    return g_steal_pointer(&self);
}

void examination_free(Examination *examination)
{
    if (!examination)
        return;
    trial_free(examination->traced);
    trial_free(examination->real);
    g_free(examination);
}

gboolean integers_init(IntegerOperands *integers, MatmulShape shape, GError **error)
{
    if (!(integers->a = table_new(shape.m, shape.k, FLOAT_F32, error)) ||
        !(integers->b = table_new(shape.k, shape.n, FLOAT_F32, error)))
        return FALSE;
    Table *tables[] = {integers->a, integers->b};
    for (int which = 0; which < 2; which++)
        for (gsize i = 0; i < table_count(tables[which]); i++)
            table_put(tables[which], i, (double)(1 + seeded_bits(which + 1, i) % 3));
    return TRUE;
}

void integers_clear(IntegerOperands *integers)
{
    g_clear_pointer(&integers->a, table_unref);
    g_clear_pointer(&integers->b, table_unref);
}

double partial_product(const Table *a, const Table *b, gsize row, gsize column, gsize terms)
{
    double sum = 0;
    for (gsize i = 0; i < terms; i++)
        sum += table_get(a, row, i) * table_get(b, i, column);
    return sum;
}
