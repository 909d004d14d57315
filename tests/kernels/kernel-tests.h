/* Each lab adds a test for every kernel in its table, with test_on_each_device(). */
#pragma once

void add_matmul_kernel_tests(void);
void add_life_kernel_tests(void);
void add_precision_kernel_tests(void);
