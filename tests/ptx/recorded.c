/* Instructions give a card's bits. Each text file of this folder has statements of PTX, each line
 * after a digest of what a card made of them, so that this needs no card. With one, it also shows
 * each case that differs, and prints the line as it should be. */
#include "ptx/card.h"
#include "ptx/ptx-tests.h"

#include <string.h>

#define DIGEST_LENGTH 8
#define SAMPLE_PER_THREAD 64
#define ALL_PER_THREAD (1 << 20) /* with PROBE_CASES threads, 2³² */

typedef struct {
    const char *name, *path;
    gboolean is_assembled; /* the emulator is shown ptxas's machine code */
    guint per_thread;      /* if not 0, each thread tries so many of %word, and sums up %answer */
    guint digest_index;    /* of those that a line begins with */
    gboolean on_card;
} Recording;

/* "<a|b>" stands for each of its choices in turn. */
static void expand(const char *pattern, GPtrArray *statements)
{
    const char *open = strchr(pattern, '<'), *close = open ? strchr(open, '>') : NULL;
    if (!close) {
        g_ptr_array_add(statements, g_strdup(pattern));
        return;
    }
    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    g_auto(GStrv) choices = g_strsplit(inside, "|", -1);
    for (char **choice = choices; *choice; choice++) {
        g_autofree char *chosen =
            g_strdup_printf("%.*s%s%s", (int)(open - pattern), pattern, *choice, close + 1);
        expand(chosen, statements);
    }
}

/* The words are an odd step apart, so 2³² of them are all that there are, and a sample is spread
 * over the whole range. The sum is a polynomial in an odd number, which any one wrong word changes.
 */
static char *write_loop(const char *statements, guint count)
{
    return g_strdup_printf(
        "{ .reg .b32 %%word, %%answer, %%left; mul.lo.u32 %%word, %%thread, %u;\n"
        "mov.b64 %%l0, 0; mov.b32 %%left, %u;\n"
        "again: %s; cvt.u64.u32 %%l8, %%answer; mad.lo.u64 %%l0, %%l0, 0x9e3779b97f4a7c15, %%l8;\n"
        "add.u32 %%word, %%word, 16381; sub.u32 %%left, %%left, 1;\n"
        "setp.ne.u32 %%p8, %%left, 0; @%%p8 bra again; } mov.b64 %%l0, %%l0",
        count * 16381, count, statements);
}

static Probe *probe_for(const Recording *recording, const char *statements)
{
    g_autofree char *loop =
        recording->per_thread ? write_loop(statements, recording->per_thread) : NULL;
    return probe_new(loop ? loop : statements);
}

static char *digest_of(const Recording *recording, const char *pattern)
{
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    expand(pattern, statements);
    for (guint i = 0; i < statements->len; i++) {
        g_autoptr(Probe) emulated = probe_for(recording, statements->pdata[i]);
        g_autoptr(Probe) real =
            recording->on_card ? probe_for(recording, statements->pdata[i]) : NULL;
        if (recording->is_assembled)
            probe_assemble(emulated);
        probe_emulate(emulated);
        if (real && !card_run_probe(real))
            g_test_fail_printf("the card refuses %s", (char *)statements->pdata[i]);
        else if (real && probe_compare(emulated, real, statements->pdata[i]) > 0)
            g_test_fail();
        for (guint j = 0; j < PROBE_CASES; j++)
            g_checksum_update(digest, (const guchar *)&(real ? real : emulated)->cases[j].result,
                              sizeof(guint64));
    }
    return g_strndup(g_checksum_get_string(digest), DIGEST_LENGTH);
}

static const char *find_reason_to_skip(const Recording *recording)
{
    if (recording->on_card && !card_is_here())
        return "needs a GPU";
    if (recording->is_assembled && !probe_can_assemble())
        return "needs the ptxas of CUDA 13.0";
    if (recording->per_thread == ALL_PER_THREAD && !g_getenv("LOCKSTEP_TEST_EVERY_FLOAT"))
        return "takes minutes; set LOCKSTEP_TEST_EVERY_FLOAT";
    return NULL;
}

static void test_recording(gconstpointer data)
{
    const Recording *recording = data;
    const char *reason = find_reason_to_skip(recording);
    if (reason) {
        g_test_skip(reason);
        return;
    }
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, recording->path, NULL),
                                      &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_ascii_isxdigit(**line))
            continue;
        const char *recorded = *line + (gsize)recording->digest_index * (DIGEST_LENGTH + 1);
        const char *pattern = *line + (gsize)(recording->per_thread ? 2 : 1) * (DIGEST_LENGTH + 1);
        if (*recorded == '-')
            continue;
        g_autofree char *digest = digest_of(recording, pattern);
        if (strncmp(digest, recorded, DIGEST_LENGTH) == 0)
            continue;
        g_test_message("%s gives: %s %s", recording->on_card ? "The card" : "The emulator", digest,
                       pattern);
        g_test_fail();
    }
}

void add_recorded_tests(void)
{
    static const Recording recordings[] = {
        {.name = "instructions", .path = "tests/ptx/instructions.txt"},
        {.name = "choices", .path = "tests/ptx/choices.txt", .is_assembled = TRUE},
        {.name = "some-floats",
         .path = "tests/ptx/every-float.txt",
         .per_thread = SAMPLE_PER_THREAD},
        {.name = "every-float",
         .path = "tests/ptx/every-float.txt",
         .per_thread = ALL_PER_THREAD,
         .digest_index = 1},
    };
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(recordings); i++) {
        Recording recording = recordings[i / 2];
        recording.on_card = i % 2;
        g_autofree char *path = g_strdup_printf(
            "/%s/%s", recording.name, recording.on_card ? "as-on-this-card" : "as-recorded");
        g_test_add_data_func_full(path, g_memdup2(&recording, sizeof recording), test_recording,
                                  g_free);
    }
}
