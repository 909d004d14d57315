/* The parts of test-ptx. */
#pragma once

void add_bounds_tests(void);
void add_byte_set_tests(void);
void add_instruction_tests(void);
void add_recorded_tests(void);
void add_machine_code_tests(void);
void add_machine_tests(void);
void add_shadow_tests(void);
