/* Wraps statements in a kernel, and chooses their inputs. */
#include "ptx/probe.h"

#include "ptx/harness.h"

#include <glib/gstdio.h>
#include <string.h>

#define MOST_SHOWN 3
#define EDGES 16 /* of each kind; the first two sources meet in every pair of them */

typedef struct {
    char letter;
    const char *type;
    guint bits;          /* of the register */
    guint exponent_bits; /* 0 for a whole number */
    guint element_bits;  /* of each half, in a pair */
} Kind;

static const Kind kinds[] = {
    {.letter = 'p', .type = "pred", .bits = 1, .element_bits = 1},
    {.letter = 's', .type = "b16", .bits = 16, .element_bits = 16},
    {.letter = 'r', .type = "b32", .bits = 32, .element_bits = 32},
    {.letter = 'l', .type = "b64", .bits = 64, .element_bits = 64},
    {.letter = 'c', .type = "b32", .bits = 32, .element_bits = 7},
    {.letter = 'h', .type = "b16", .bits = 16, .exponent_bits = 5, .element_bits = 16},
    {.letter = 'b', .type = "b16", .bits = 16, .exponent_bits = 8, .element_bits = 16},
    {.letter = 'f', .type = "b32", .bits = 32, .exponent_bits = 8, .element_bits = 32},
    {.letter = 'd', .type = "b64", .bits = 64, .exponent_bits = 11, .element_bits = 64},
    {.letter = 'x', .type = "b32", .bits = 32, .exponent_bits = 5, .element_bits = 16},
    {.letter = 'y', .type = "b32", .bits = 32, .exponent_bits = 8, .element_bits = 16},
};

static const Kind *kind_in(const char *statements, guint number)
{
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        if (strstr(statements, (char[]){'%', kind->letter, (char)('0' + number), '\0'}))
            return kind;
    return NULL;
}

static guint64 random_bits(GRand *random)
{
    guint64 high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}

static guint64 edge_value(const Kind *kind, guint index)
{
    guint64 sign = (guint64)1 << (kind->element_bits - 1);
    guint64 unit = sign >> kind->exponent_bits, infinity = sign - unit, one = sign / 2 - unit;
    const guint64 reals[EDGES / 2] = {
        0, 1, unit, one, one + unit + unit / 4, infinity - 1, infinity, infinity + unit / 2};
    const guint64 wholes[EDGES] = {
        0,          1, 2, 7, 8, 16, 31, 32, 33, 63, 64, sign - 1, sign, sign + 1, G_MAXUINT64 - 1,
        G_MAXUINT64};
    return kind->exponent_bits ? reals[index / 2] | (index % 2 ? sign : 0) : wholes[index];
}

/* Bits at random are mostly huge or tiny, so most values are made near 1, or short. */
static guint64 random_value(const Kind *kind, GRand *random)
{
    guint64 bits = random_bits(random), sign = (guint64)1 << (kind->element_bits - 1);
    guint choice = g_rand_int(random) % 8;
    if (choice == 0)
        return edge_value(kind, bits % EDGES);
    if (choice < 3)
        return bits;
    if (!kind->exponent_bits)
        return (guint64)((gint64)bits >> g_rand_int(random) % 64);
    guint64 unit = sign >> kind->exponent_bits, one = sign / 2 - unit;
    guint spread = kind->exponent_bits == 5 || choice < 6 ? 12 : 70;
    guint64 fraction = bits & (unit - 1) & (choice == 3 ? ~(unit / 32 - 1) : G_MAXUINT64);
    return (bits & sign) | (one + unit * (g_rand_int(random) % spread) - 4 * unit) | fraction;
}

static guint64 source_value(const Kind *kind, guint index, guint source, GRand *random)
{
    guint64 kept = G_MAXUINT64 >> (64 - kind->element_bits);
    guint64 value = index < EDGES * EDGES && source < 2
                        ? edge_value(kind, source ? index / EDGES : index % EDGES)
                        : random_value(kind, random);
    gboolean is_pair = kind->exponent_bits && kind->bits > kind->element_bits;
    return (value & kept) |
           (is_pair ? (random_value(kind, random) & kept) << kind->element_bits : 0);
}

static char *write_kernel(const char *statements)
{
    GString *ptx = g_string_new(PTX_PREAMBLE ".visible .entry test(.param .u64 array) {\n"
                                             ".reg .b32 %thread, %word; .reg .b64 %case;\n");
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        g_string_append_printf(ptx, ".reg .%s %%%c<10>;\n", kind->type, kind->letter);
    g_string_append_printf(ptx,
                           "ld.param.u64 %%case, [array]; mov.u32 %%thread, %%tid.x;\n"
                           "mov.u32 %%word, %%ctaid.x; mad.lo.u32 %%thread, %%word, %d, %%thread;\n"
                           "mad.wide.u32 %%case, %%thread, %d, %%case;\n",
                           PROBE_THREADS, 8 * (1 + PROBE_SOURCES));
    for (guint number = 0; number <= PROBE_SOURCES; number++) {
        const Kind *kind = kind_in(statements, number);
        if (kind && kind->bits == 1)
            g_string_append_printf(ptx,
                                   "ld.b32 %%word, [%%case+%u]; setp.ne.b32 %%p%u, %%word, 0;\n",
                                   8 * number, number);
        else if (kind)
            g_string_append_printf(ptx, "ld.b%u %%%c%u, [%%case+%u];\n", kind->bits, kind->letter,
                                   number, 8 * number);
    }
    /* Machine code tells of lines, so each statement has its own. */
    for (const char *at = statements; *at; at++)
        g_string_append_printf(ptx, *at == ';' ? "%c\n" : "%c", *at);
    g_string_append(ptx, ";\n");
    const Kind *result = kind_in(statements, 0);
    /* Which of two NaNs an f64 operation passes on is the compiler's choice. */
    if (result->letter == 'd')
        g_string_append(ptx, "setp.nan.f64 %p5, %d0, %d0; @%p5 mov.b64 %d0, -1;\n");
    if (result->bits == 1)
        g_string_append(ptx, "selp.b32 %word, 1, 0, %p0; st.b32 [%case], %word;\n");
    else
        g_string_append_printf(ptx, "st.b%u [%%case], %%%c0;\n", result->bits, result->letter);
    return g_string_free(g_string_append(ptx, "}\n"), FALSE);
}

Probe *probe_new(const char *statements)
{
    Probe *probe = g_new0(Probe, 1);
    probe->ptx = write_kernel(statements);
    for (guint source = 0; source < PROBE_SOURCES; source++) {
        const Kind *kind = kind_in(statements, source + 1);
        g_autoptr(GRand) random = g_rand_new_with_seed(source);
        for (guint i = 0; kind && i < PROBE_CASES; i++)
            probe->cases[i].sources[source] = source_value(kind, i, source, random);
    }
    return probe;
}

void probe_free(Probe *probe)
{
    g_free(probe->ptx);
    g_bytes_unref(probe->cubin);
    g_free(probe);
}

/* What it printed, or NULL if it failed. */
static char *run_ptxas(const char *folder, const char *arguments)
{
    g_autofree char *command = g_strconcat("ptxas ", arguments, NULL), *output = NULL;
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    int status;
    return g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                        &status, NULL) &&
                   status == 0
               ? g_steal_pointer(&output)
               : NULL;
}

gboolean probe_can_assemble(void)
{
    g_autofree char *version = run_ptxas(NULL, "--version");
    return version && strstr(version, "release 13.0");
}

void probe_assemble(Probe *probe)
{
    g_autofree char *folder = g_dir_make_tmp("lockstep-test-XXXXXX", NULL);
    g_autofree char *ptx = g_build_filename(folder, "probe.ptx", NULL);
    g_autofree char *cubin = g_build_filename(folder, "probe.cubin", NULL);
    g_assert_true(
        g_file_set_contents_full(ptx, probe->ptx, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autofree char *output = run_ptxas(folder, "-arch=sm_90 -lineinfo probe.ptx -o probe.cubin");
    char *bytes;
    gsize size;
    g_assert_nonnull(output);
    g_assert_true(g_file_get_contents(cubin, &bytes, &size, NULL));
    probe->cubin = g_bytes_new_take(bytes, size);
    g_remove(ptx);
    g_remove(cubin);
    g_remove(folder);
}

void probe_emulate(Probe *probe)
{
    g_auto(Harness) harness;
    harness_init_assembled(&harness, probe->ptx, probe->cubin, probe->cases, sizeof probe->cases,
                           PROBE_BLOCKS, PROBE_THREADS);
    g_assert_cmpstr(harness.request.kernel->lacks, ==, NULL);
    probe->traits = harness.request.kernel->traits;
    g_assert_cmpint(harness_run(&harness), ==, PTX_FINISHED);
}

guint probe_compare(const Probe *probe, const Probe *expected, const char *statements)
{
    guint count = 0;
    for (guint i = 0; i < PROBE_CASES; i++) {
        const guint64 *sources = probe->cases[i].sources;
        if (probe->cases[i].result != expected->cases[i].result && count++ < MOST_SHOWN)
            g_printerr("%s of %lx %lx %lx %lx: %lx, not %lx\n", statements, sources[0], sources[1],
                       sources[2], sources[3], probe->cases[i].result, expected->cases[i].result);
    }
    return count;
}
