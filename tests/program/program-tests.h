/* The parts of test-program, and what they share. */
#pragma once

#include "device/child/folders.h"

void add_child_tests(void);
void add_editing_tests(void);
void add_example_tests(void);
void add_extreme_tests(void);
void add_fetch_tests(void);
void add_mend_tests(void);
void add_result_tests(void);
void add_rounding_tests(void);
void add_self_check_tests(void);
void add_tree_tests(void);
void add_viewing_tests(void);

/* A new folder with these files in it: a name, its text, and so on up to a NULL. */
TemporaryFolder *folder_with(const char *name, ...);

gboolean folder_has(const char *folder, const char *name);
