/* Each lab adds a test for every kernel in its table, with test_on_each_device(). */
#pragma once

#include "device/device.h"

void add_matmul_kernel_tests(void);
void add_life_kernel_tests(void);
void add_precision_kernel_tests(void);

void check_ampere_kernels_on(const Device *device);
