/* Each faulty example shows its kind of finding, and its fix leaves none. To spare fifty runs of
 * the compiler they are made into one program, whose argument chooses among them. */
#include "program-tests.h"

#include "program/editing/examples.h"
#include "program/program.h"

#define LONG_ENOUGH_SECONDS 3000

static const struct {
    const char *file;
    FindingKind kind;
} lessons[] = {
    {"past-the-end.cu", FINDING_OUT_OF_BOUNDS_WRITE},
    {"local-array.cu", FINDING_OUT_OF_BOUNDS_READ},
    {"missing-barrier.cu", FINDING_RACE},
    {"lost-counts.cu", FINDING_RACE},
    {"barrier-in-branch.cu", FINDING_DIVERGENT_BARRIER},
    {"deadlock.cu", FINDING_DEADLOCK},
    {"unset-sum.cu", FINDING_UNSET_VALUE},
    {"grid-rounded-down.cu", FINDING_NEVER_WRITTEN},
    {"softmax.cu", FINDING_NAN},
    {"divide-by-zero.cu", FINDING_DIVISION_BY_ZERO},
    {"misaligned.cu", FINDING_MISALIGNED_ADDRESS},
    {"no-swap.cu", FINDING_SAME_INPUT},
    {"all-zeros.cu", FINDING_NEVER_LAUNCHED},
    {"host-pointer.cu", FINDING_HOST_POINTER},
    {"short-copy.cu", FINDING_BAD_COPY},
    {"wrong-way.cu", FINDING_BAD_COPY},
    {"no-way-back.cu", FINDING_NEVER_COPIED_BACK},
    {"freed-too-soon.cu", FINDING_USE_AFTER_FREE},
    {"device-pointer.cu", FINDING_CRASH},
    {"host-overrun.cu", FINDING_HOST_OVERRUN},
    {"wrong-format.cu", FINDING_PRINTF_FORMAT},
    {"leak.cu", FINDING_LEAK},
    {"no-wait.cu", FINDING_NOT_WAITED_FOR},
    {"two-streams.cu", FINDING_STREAM_RACE},
    {"early-timer.cu", FINDING_EARLY_TIMER},
};

static const ProgramExample *find_example(const char *file)
{
    const ProgramExample *example = program_example_next(NULL);
    while (!g_str_equal(example->file, file))
        example = program_example_next(example);
    return example;
}

/* Such a finding would be in every run of the merged program, so that example runs alone. */
static gboolean is_found_by_compiling(guint lesson)
{
    return lessons[lesson].kind == FINDING_PRINTF_FORMAT;
}

static char *merge_examples(gboolean are_cured)
{
    GString *text = g_string_new("#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
                                 "#include <utility>\n");
    g_autoptr(GString) mains = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(lessons); i++) {
        const ProgramExample *example = find_example(lessons[i].file);
        g_autofree char *own = are_cured || is_found_by_compiling(i)
                                   ? program_example_cured_text(example)
                                   : g_strdup(program_example_text(example));
        *strrchr(own, '}') = '\0';
        g_string_append_printf(text,
                               "#undef COUNT\n#undef SIDE\n#undef THREADS\n"
                               "namespace example%u {\n%sreturn 0;\n}\n}\n",
                               i, own);
        g_string_append_printf(mains, "example%u::main, ", i);
    }
    g_string_append_printf(text,
                           "int (*const mains[])() = {%s};\n"
                           "int main(int, char **argv) { return mains[atoi(argv[1])](); }\n",
                           mains->str);
    return g_string_free(text, FALSE);
}

static void test_examples(gconstpointer are_cured)
{
    if (nvcc_must_be_fetched()) {
        g_test_skip("needs nvcc");
        return;
    }
    g_autoptr(TemporaryFolder) folder = folder_with(NULL);
    g_autofree char *text = merge_examples(GPOINTER_TO_INT(are_cured));
    for (guint i = 0; i < G_N_ELEMENTS(lessons); i++) {
        g_autofree char *number = g_strdup_printf("%u", i);
        g_auto(ProgramInputs) inputs = {.source.folder = g_strdup(folder),
                                        .arguments = g_strdupv((char *[]){number, NULL}),
                                        .seconds = LONG_ENOUGH_SECONDS,
                                        .skips_fixes = TRUE,
                                        .skips_rounding = TRUE};
        gboolean is_alone = !are_cured && is_found_by_compiling(i);
        source_add_file(&inputs.source, "examples.cu",
                        is_alone ? program_example_text(find_example(lessons[i].file)) : text);
        g_autoptr(GError) error = NULL;
        g_autoptr(ProgramResult) result =
            program_run(&inputs, device_emulator(), NULL, NULL, &error);
        g_assert_no_error(error);
        g_test_message("%s: %s", lessons[i].file, result->sentence);
        g_assert_true(result->has_verdict);
        if (are_cured)
            g_assert_true(result->verdict == VERDICT_CLEAN && result->findings->len == 0);
        else
            g_assert_true(findings_have(result->findings, lessons[i].kind));
    }
}

static void test_every_faulty_example_is_listed(void)
{
    guint count = 0;
    for (const ProgramExample *example = NULL; (example = program_example_next(example));)
        count += example->slip != NULL;
    g_assert_cmpuint(count, ==, G_N_ELEMENTS(lessons));
}

void add_example_tests(void)
{
    g_test_add_func("/examples/every-faulty-one-is-listed", test_every_faulty_example_is_listed);
    g_test_add_data_func("/examples/each-shows-its-fault", GINT_TO_POINTER(FALSE), test_examples);
    g_test_add_data_func("/examples/each-fix-leaves-nothing", GINT_TO_POINTER(TRUE), test_examples);
}
