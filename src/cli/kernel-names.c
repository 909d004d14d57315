/* --list-kernels: the names that --kernel takes, for shell completion. */
#include "cli/commands.h"
#include "life/kernels.h"
#include "matrix/matmul-kernel.h"
#include "precision/sum/sum-method.h"

static void print_life_kernels(void)
{
    for (const LifeKernel *kernel = life_kernels(FALSE); kernel->name; kernel++)
        cli_print("%s\n", kernel->name);
    for (const LifeKernel *kernel = life_kernels(TRUE); kernel->name; kernel++)
        if (life_kernel_is_supported(kernel) && !life_kernel_find(kernel->name, FALSE, NULL))
            cli_print("%s\n", kernel->name);
}

Status print_kernel_names(const char *job)
{
    if (g_strcmp0(job, "matmul") == 0) {
        for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++)
            cli_print("%s\n", kernel->name);
    } else if (g_strcmp0(job, "life") == 0) {
        print_life_kernels();
    } else if (g_strcmp0(job, "sum") == 0) {
        for (int i = 0; i < SUM_METHOD_COUNT; i++)
            cli_print("%s\n", sum_methods[i].name);
    } else {
        cli_note("lockstep-cli --list-kernels matmul|life|sum");
        return STATUS_BAD_INPUT;
    }
    return STATUS_DONE;
}
