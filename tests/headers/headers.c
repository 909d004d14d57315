/* Every public header of src in one translation unit. If two of them give one name to different
 * things, this does not compile. */
#include "every-header.h"

/* Compiling shows nothing if the list has come out empty. src has over a hundred. */
static void test_all_are_listed(void)
{
    g_assert_cmpint(HEADER_COUNT, >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/headers/meet", test_all_are_listed);
    return g_test_run();
}
