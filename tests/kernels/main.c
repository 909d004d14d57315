/* Checks every kernel on every available device against its plain reference. */
#include "kernels/kernel-tests.h"

#include <glib.h>

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_matmul_kernel_tests();
    add_life_kernel_tests();
    add_precision_kernel_tests();
    return g_test_run();
}
