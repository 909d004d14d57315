/* Files register in no promised order, so each module is offered every cubin. */
#include "runtime/machine-code.h"

#include "runtime/recorder.h"

GBytes *machine_code_add_to(PtxProgram *program)
{
    GBytes *own = NULL;
    for (char **path = recorder_settings()->machine_code; *path; path++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(*path, FALSE, NULL);
        if (file &&
            ptx_program_add_machine_code(program, (const guint8 *)g_mapped_file_get_contents(file),
                                         g_mapped_file_get_length(file))) {
            g_bytes_unref(own);
            own = g_mapped_file_get_bytes(file);
        }
    }
    return own;
}
