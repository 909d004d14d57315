/* A proposal for a sum by halving whose loop stops before its last step, of distance 1. */
#include "program/fixes/proposal.h"

static gboolean halves(const Syntax *syntax, gssize first, gssize last, const char *name)
{
    static const char *const steps[] = {"/ = 2", "> > = 1"};
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *step = g_strjoin(" ", name, steps[i], ")", NULL);
        if (syntax_find(syntax, first, last, step) >= 0)
            return TRUE;
    }
    g_autofree char *long_form = g_strdup_printf("%s = %s / 2 )", name, name);
    return syntax_find(syntax, first, last, long_form) >= 0;
}

void propose_last_halving(const Proposing *proposing)
{
    const Syntax *syntax = proposing->syntax;
    gssize end = (gssize)syntax->lexemes->len - 1;
    for (gssize loop = -1; (loop = syntax_find(syntax, loop + 1, end, "for (")) >= 0;) {
        gssize closing = MIN(syntax_find_closing(syntax, loop + 1), end);
        gssize test = syntax_find(syntax, loop, closing, ";") + 1;
        if (test == 0 || !lexemes_match(syntax->lexemes, test + 1, "> 1 ;"))
            continue;
        g_autofree char *name = proposing_quote(proposing, test, test);
        g_autofree char *better = g_strconcat(name, " > 0", NULL);
        if (halves(syntax, test, closing, name))
            propose_replacement(proposing, test, test + 2, better);
    }
}
