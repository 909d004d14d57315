#include "kernels/kernel-tests.h"

void add_matmul_kernel_tests(void)
{
}
