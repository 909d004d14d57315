/* Gathering a program's files, and sorting its options. No compiler is run. */
#include "program-tests.h"

#include "base/errors.h"
#include "device/compiler/options.h"
#include "device/compiler/tree.h"

static SourceTree *read_tree(const Source *source, const char *include_folder, GError **error)
{
    TreeSettings settings = {.include_folders = (const char *[]){include_folder, NULL},
                             .definitions = (const char *[]){NULL}};
    g_autoptr(GPtrArray) messages = messages_new();
    return source_tree_read(source, &settings, messages, error);
}

static char *list_files(const SourceTree *tree)
{
    static const char *const languages[] = {[LANGUAGE_HEADER] = "header",
                                            [LANGUAGE_CUDA] = "cuda",
                                            [LANGUAGE_CPP] = "c++",
                                            [LANGUAGE_C] = "c"};
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < tree->files->len; i++) {
        const TreeFile *file = tree->files->pdata[i];
        g_string_append_printf(list, "%s:%s ", file->name, languages[file->language]);
    }
    return g_string_free(list, FALSE);
}

static void test_includes(void)
{
    g_autoptr(TemporaryFolder) folder =
        folder_with("work/kernel.cu", "", "work/launch.cpp", "void f() { k<<<1, 1>>>(); }",
                    "work/plain.c", "", "work/Util.H", "#include \"util.h\"\n#include <deep.h>",
                    "work/include/deep.h", "", "common/book.h", "", "work/unused.h", "", NULL);
    g_auto(Source) source = {.folder = g_build_filename(folder, "work", NULL)};
    source_add_file(&source, "unsaved.cu",
                    "\ufeff#include <kernel.cu>\r\n#include \"util.h\"\n// #include \"unused.h\"\n"
                    "#include \"..\\common\\book.h\"\n#include \"/gone/inc/cutil.h\"\n");
    source_add_file(&source, "kernel.cu", NULL);
    source_add_file(&source, "launch.cpp", NULL);
    source_add_file(&source, "plain.c", NULL);
    g_autofree char *include = source_locate(&source, "include");
    g_autoptr(SourceTree) tree = read_tree(&source, include, NULL);
    g_autofree char *files = list_files(tree);
    g_assert_cmpstr(files, ==,
                    "unsaved.cu:cuda kernel.cu:header launch.cpp:cuda plain.c:c Util.H:header "
                    "../common/book.h:header include/deep.h:header ");
    g_assert_cmpuint(tree->others->len, ==, 1);
    g_assert_cmpstr(((TreeInclude *)tree->others->pdata[0])->header, ==, "cutil.h");
    g_assert_false(tree->is_open_ended);
    g_assert_true(source_tree_find(tree, "/any/" TREE_FOLDER "/../common/book.h") ==
                  tree->files->pdata[5]);
    g_assert_null(source_tree_find(tree, "/usr/include/kernel.cu"));
}

static void test_other_files_stay_unread(void)
{
    g_autoptr(TemporaryFolder) folder =
        folder_with("work/table.txt", "1, 2", "diary.txt", "private", NULL);
    g_auto(Source) source = {.folder = g_build_filename(folder, "work", NULL)};
    source_add_file(&source, "a.cu", "#include \"table.txt\"\n#include \"../diary.txt\"\n");
    g_autoptr(SourceTree) tree = read_tree(&source, NULL, NULL);
    g_autofree char *files = list_files(tree);
    g_assert_cmpstr(files, ==, "a.cu:cuda table.txt:header ");
    g_assert_nonnull(strstr(((TreeFile *)tree->files->pdata[0])->copy, "\n#error ../diary.txt"));
}

static void test_encodings(void)
{
    g_autoptr(TemporaryFolder) folder = folder_with(NULL);
    g_auto(Source) source = {.folder = g_strdup(folder)};
    source_add_file(&source, "a.cu", NULL);
    g_autofree char *path = source_locate(&source, "a.cu");
    g_assert_true(g_file_set_contents(path, "\xff\xfei\0n\0t\0\r\0x\0", 12, NULL));
    g_autoptr(SourceTree) tree = read_tree(&source, NULL, NULL);
    g_assert_cmpstr(((TreeFile *)tree->files->pdata[0])->copy, ==, "int\nx");

    g_autoptr(GError) error = NULL;
    g_assert_true(g_file_set_contents(path, "\177ELF\0\0", 6, NULL));
    g_assert_null(read_tree(&source, NULL, &error));
    g_assert_error(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_INPUT);
}

static void assert_list(const GPtrArray *list, const char *expected)
{
    g_autofree char *joined = g_strjoinv("|", (char **)list->pdata);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_options(void)
{
    char *words[] = {"-O3 -o out -arch=sm_90a -gencode arch=compute_35,code=sm_35 -lineinfo",
                     "-Iinclude",
                     "-I",
                     "'/a b'",
                     "-DN=4 -lm -L ../lib -rdc true",
                     "-Xcompiler -lfoo --use_fast_math",
                     NULL};
    Source source = {.folder = "/project/here", .options = words};
    CompilerOptions options = {0};
    g_assert_true(compiler_options_read(&options, &source, NULL));
    assert_list(options.others, "-O3|-Xcompiler=-lfoo|--use_fast_math");
    assert_list(options.include_folders, "/project/here/include|/a b");
    assert_list(options.library_folders, "/project/lib");
    assert_list(options.definitions, "N=4");
    assert_list(options.libraries, "m");
    g_assert_true(options.is_relocatable && options.wants_specific_target);
    compiler_options_clear(&options);
}

void add_tree_tests(void)
{
    g_test_add_func("/tree/includes", test_includes);
    g_test_add_func("/tree/other-files-stay-unread", test_other_files_stay_unread);
    g_test_add_func("/tree/encodings", test_encodings);
    g_test_add_func("/tree/options", test_options);
}
