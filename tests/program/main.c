/* Tests of the Program lab's parts. Whole runs are tested through the command line. */
#include "program-tests.h"

TemporaryFolder *folder_with(const char *name, ...)
{
    TemporaryFolder *folder = temporary_folder_new(NULL);
    va_list more;
    va_start(more, name);
    for (; name; name = va_arg(more, const char *))
        g_assert_true(folder_write(folder, name, va_arg(more, const char *), NULL));
    va_end(more);
    return folder;
}

gboolean folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

int main(int argc, char **argv)
{
    g_autoptr(TemporaryFolder) cache = folder_with(NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    g_test_init(&argc, &argv, NULL);
    add_child_tests();
    add_editing_tests();
    add_example_tests();
    add_extreme_tests();
    add_fetch_tests();
    add_mend_tests();
    add_result_tests();
    add_rounding_tests();
    add_self_check_tests();
    add_tree_tests();
    add_viewing_tests();
    return g_test_run();
}
