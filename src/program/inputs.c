/* Copies and frees a run's inputs, and spells its modes. */
#include "program/inputs.h"

#include "base/errors.h"
#include "base/text.h"

#include <glib/gi18n.h>

static const char *const check_names[] = {
    [JOURNAL_CHECK_AUTO] = "auto",
    [JOURNAL_CHECK_ALL] = "all",
    [JOURNAL_CHECK_NONE] = "none",
};

ProgramInputs program_inputs_copy(const ProgramInputs *inputs)
{
    ProgramInputs copy = *inputs;
    copy.source = source_copy(&inputs->source);
    copy.arguments = g_strdupv(inputs->arguments);
    copy.input = g_strdup(inputs->input);
    copy.expected = g_strdup(inputs->expected);
    copy.scratch_folder = g_strdup(inputs->scratch_folder);
    return copy;
}

void program_inputs_clear(ProgramInputs *inputs)
{
    source_clear(&inputs->source);
    g_clear_pointer(&inputs->arguments, g_strfreev);
    g_clear_pointer(&inputs->input, g_free);
    g_clear_pointer(&inputs->expected, g_free);
    g_clear_pointer(&inputs->scratch_folder, g_free);
}

const char *program_check_name(JournalCheck check)
{
    return check_names[check];
}

gboolean program_check_parse(const char *name, JournalCheck *check, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(check_names); i++) {
        if (g_ascii_strcasecmp(name, check_names[i]) == 0) {
            *check = i;
            return TRUE;
        }
    }
    g_autofree char *quoted = span_quote(span_of(name));
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s is not a way to check. Use auto, all or none."),
                quoted);
}
