/* Tests the PTX emulator by itself, on PTX written here, so with no compiler. */
#include "ptx/ptx-tests.h"

#include <glib.h>

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_bounds_tests();
    add_byte_set_tests();
    add_instruction_tests();
    add_recorded_tests();
    add_machine_code_tests();
    add_machine_tests();
    add_shadow_tests();
    return g_test_run();
}
