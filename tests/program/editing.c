/* The Program tab's inputs: as they are typed, as they pass between people, and on disk. */
#include "program-tests.h"

#include "lab/lab.h"
#include "program/editing/disk.h"
#include "program/editing/examples.h"
#include "program/editing/moved-line.h"

static gboolean can_read(ProgramDraft draft)
{
    g_auto(ProgramInputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    gboolean is_read = program_draft_read(&draft, &inputs, &error);
    g_assert_true(is_read == (error == NULL));
    return is_read;
}

static void test_typed_inputs_are_read(void)
{
    g_auto(ProgramInputs) inputs = {0};
    ProgramDraft draft = {.arguments = " 12 'a b' \"<\"", .seconds = "1,5"};
    g_assert_true(program_draft_read(&draft, &inputs, NULL));
    g_assert_cmpstrv(inputs.arguments, ((const char *[]){"12", "a b", "<", NULL}));
    g_assert_cmpfloat(inputs.seconds, ==, 1.5);
    g_assert_true(g_str_has_prefix(inputs.source.folder, g_get_user_cache_dir()));
    g_assert_false(inputs.is_unconfined);

    g_assert_true(can_read((ProgramDraft){.arguments = " ", .seconds = " "}));
    g_assert_false(can_read((ProgramDraft){.arguments = "'open"}));
    g_assert_false(can_read((ProgramDraft){.arguments = "5 < board.txt"}));
    g_assert_false(can_read((ProgramDraft){.seconds = "0"}));
    g_assert_false(can_read((ProgramDraft){.seconds = "nan"}));
    g_assert_false(can_read((ProgramDraft){.seconds = "soon"}));
}

static void test_names_from_a_lab_are_made_plain(void)
{
    static const char *const names[][2] = {
        {"main.cu", "main.cu"},
        {"include/board.h", "include/board.h"},
        {"/somewhere/main.cu", "main-2.cu"},
        {"a/../../up.h", "up.h"},
        {".hidden", "program.cu"},
        {"-o", "program-2.cu"},
        {"two\nlines.cu", "program-3.cu"},
        {"..\\up.h", "program-4.cu"},
        {"folder/", "folder"},
    };
    g_autoptr(Lab) lab = lab_new();
    lab->program.sources = named_texts_new();
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        named_texts_add(lab->program.sources, names[i][0], names[i][0]);
    program_draft_detach(&lab->program);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(named_texts_find(lab->program.sources, names[i][1]), ==, names[i][0]);
}

static void test_options_from_a_lab_name_no_outside_folder(void)
{
    static const char *const options[][2] = {
        {"-I  include  -DN=4", "-I  include  -DN=4"},
        {"-O2 -I /a -I b '-DS=x y'", "-O2 -I b '-DS=x y'"},
        {"-L../lib -lm", "-lm"},
        {"--include-path=/a -isystem .. -Ib/../..", NULL},
        {"-I/a '", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(Lab) lab = lab_new();
        lab->program.options = g_strdup(options[i][0]);
        program_draft_detach(&lab->program);
        g_assert_cmpstr(lab->program.options, ==, options[i][1]);
    }
}

static void test_a_file_from_windows_stays_one(void)
{
    g_autoptr(TemporaryFolder) folder =
        folder_with("new.cu", "\ufeffa\r\nb\r\n", "old.cu", "caf\xe9\r", NULL);
    g_autofree char *path = g_build_filename(folder, "new.cu", NULL), *saved = NULL;
    g_autofree char *text = source_read_for_editing(path, NULL);
    g_assert_cmpstr(text, ==, "a\nb\n");
    g_assert_true(source_save_edited(path, "a\npasted\r\nb\n", NULL));
    g_assert_true(g_file_get_contents(path, &saved, NULL, NULL));
    g_assert_cmpstr(saved, ==, "\ufeffa\r\npasted\r\nb\r\n");

    g_autofree char *old_path = g_build_filename(folder, "old.cu", NULL);
    g_autofree char *western = source_read_for_editing(old_path, NULL);
    g_assert_cmpstr(western, ==, "café\n");
    g_assert_true(g_file_set_contents(old_path, "\xff\xfex\0", 4, NULL));
    g_autofree char *wide = source_read_for_editing(old_path, NULL);
    g_assert_cmpstr(wide, ==, "x");
    g_assert_true(g_file_set_contents(old_path, "a\0b", 3, NULL));
    g_assert_null(source_read_for_editing(old_path, NULL));
}

static void test_headers_open_with_their_program(void)
{
    g_autoptr(TemporaryFolder) folder = folder_with(
        "lab/main.cu",
        "#include \"lib/a.h\"\n#include \"../up.h\"\n#include \"notes.txt\"\n#include \"gone.h\"\n",
        "lab/lib/a.h", "# include \"b.cuh\"\n", "lab/lib/b.cuh", "#include \"a.h\"\n", "up.h", "",
        "lab/notes.txt", "", NULL);
    g_autofree char *path = g_build_filename(folder, "lab/main.cu", NULL);
    g_autoptr(GPtrArray) sources = sources_read_with_headers((const char *[]){path, NULL}, NULL);
    g_assert_cmpuint(sources->len, ==, 3);
    g_assert_true(g_str_has_suffix(((NamedText *)sources->pdata[2])->name, "/lab/lib/b.cuh"));
}

static void test_lines_are_followed_through_edits(void)
{
    g_assert_cmpuint(line_after_edit("a\nb\nc", "a\nB\nc", 2), ==, 2);
    g_assert_cmpuint(line_after_edit("a\nb\nc", "", 2), ==, 1);
    g_assert_cmpuint(line_after_edit("a", "b\na", 0), ==, 0);
    /* Lines come and go at random, and each that stays must be found. */
    g_autoptr(GRand) dice = g_rand_new_with_seed(14);
    for (int round = 0; round < 50; round++) {
        g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
        guint places[20] = {0}, count = 0;
        for (guint i = 0; i < G_N_ELEMENTS(places); i++) {
            g_string_append_printf(before, "line %u\n", i);
            for (; g_rand_int_range(dice, 0, 8) == 0; count++)
                g_string_append(after, "new\n");
            if (g_rand_int_range(dice, 0, 8) == 0)
                continue;
            g_string_append_printf(after, "line %u\n", i);
            places[i] = ++count;
        }
        for (guint i = 0; i < G_N_ELEMENTS(places); i++)
            if (places[i])
                g_assert_cmpuint(line_after_edit(before->str, after->str, i + 1), ==, places[i]);
    }
}

static void test_each_fix_fits_its_example(void)
{
    for (const ProgramExample *example = NULL; (example = program_example_next(example));) {
        g_autofree char *cured = program_example_cured_text(example);
        gboolean is_cured;
        g_assert_true(program_example_with_text(cured, &is_cured) == example);
        g_assert_true(is_cured == (example->slip != NULL));
        g_assert_true(source_has_main(cured));
    }
}

void add_editing_tests(void)
{
    g_test_add_func("/editing/typed-inputs-are-read", test_typed_inputs_are_read);
    g_test_add_func("/editing/names-from-a-lab-are-made-plain",
                    test_names_from_a_lab_are_made_plain);
    g_test_add_func("/editing/options-from-a-lab-name-no-outside-folder",
                    test_options_from_a_lab_name_no_outside_folder);
    g_test_add_func("/editing/a-file-from-windows-stays-one", test_a_file_from_windows_stays_one);
    g_test_add_func("/editing/headers-open-with-their-program",
                    test_headers_open_with_their_program);
    g_test_add_func("/editing/lines-are-followed-through-edits",
                    test_lines_are_followed_through_edits);
    g_test_add_func("/editing/each-fix-fits-its-example", test_each_fix_fits_its_example);
}
