#include "kernels/kernel-tests.h"

void add_precision_kernel_tests(void)
{
}
