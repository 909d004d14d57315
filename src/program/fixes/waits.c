/* A proposal for a host that does not wait for the GPU. */
#include "program/fixes/proposal.h"

#include "check/evidence/code.h"

#define WAIT "cudaDeviceSynchronize();"

void propose_wait(const Proposing *proposing)
{
    const Syntax *syntax = proposing->syntax;
    const Statement *use = syntax_find_at_line(syntax, proposing->finding->line, NULL);
    /* Waiting for the whole device would undo what streams are there for. */
    if (!use || !use->parent || code_anywhere_matches(&proposing->run->evidence, "cudaStream"))
        return;
    /* Once before a loop that reads the results is enough, unless it also launches. */
    const Statement *outer = use;
    while (outer->parent->parent &&
           syntax_find(syntax, outer->parent->first, outer->parent->last, "< < <") < 0)
        outer = outer->parent;
    propose_line_before(proposing, outer, WAIT);
    if (outer != use)
        propose_line_before(proposing, use, WAIT);
}
