/* lockstep-cli sweep: an expression's worst error over a range. */
#include "cli/precision/commands.h"
#include "cli/precision/expression-options.h"
#include "precision/sweep/sweep-report.h"

#include <glib/gi18n.h>

Status sweep_command(const Command *command, char **arguments)
{
    g_auto(FocusOptions) options = {0};
    g_autofree char *from = NULL, *to = NULL;
    SweepRequest request = {0};
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_STRING, &from,
         N_("Start here, and not at the type’s least number"), "X"},
        {"to", 0, 0, G_OPTION_ARG_STRING, &to, N_("End here, and not at the type’s largest number"),
         "X"},
        FOCUS_OPTION_ENTRIES(options, N_("f16, bf16, tf32, f32, double-single, f64 or c")),
        {"exhaustive", 0, 0, G_OPTION_ARG_NONE, &request.exhaustive,
         N_("Try every input on the CPU too, however long that takes"), NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Invocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    SweepInputs inputs = {0};
    if (!invocation_parse(&invocation, command, arguments, entries, 1, G_MAXUINT, &error) ||
        !focus_options_read(&options, &inputs.row.value, &inputs.cpu.value, &inputs.gpu.value,
                            &error) ||
        !sweep_parse_end(from, -INFINITY, &request.from, &error) ||
        !sweep_parse_end(to, INFINITY, &request.to, &error))
        return cli_fail(error);

    g_autofree char *variables = variables_of_operands(&invocation);
    inputs.expression = invocation.operands[0];
    inputs.variables = variables;
    g_autoptr(Expression) expression = parse_or_point(inputs.expression, variables, TRUE, &error);
    request.expression = expression;
    request.focus = INPUTS_FOCUS(&inputs);
    const Device *device = expression ? cli_find_device(&invocation, &error) : NULL;
    g_autoptr(SweepResult) result =
        device ? sweep_run(&request, device, invocation.progress, &error) : NULL;
    if (!result)
        return cli_fail(error);
    g_autoptr(Report) report = sweep_report_new(&inputs, result);
    cli_print_report(report);
    return STATUS_DONE;
}
