/* The parts of test-ptx. */
#pragma once

void add_instruction_tests(void);
void add_machine_tests(void);
