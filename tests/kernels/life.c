#include "kernels/kernel-tests.h"

void add_life_kernel_tests(void)
{
}
