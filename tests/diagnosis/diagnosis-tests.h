/* Each file's tests, for main.c. */
#pragma once

void add_example_tests(void);
void add_program_tests(void);
