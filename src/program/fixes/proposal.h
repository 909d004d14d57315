/* Changes to a file that may take a finding away. They come from the look of the code, and mean
 * nothing until they have been tried. Each kind has a file. */
#pragma once

#include "check/syntax/statements.h"
#include "program/findings/findings.h"

typedef struct {
    gsize offset, removed;
    char *inserted;
} Edit;

typedef struct {
    GArray *edits; /* of Edit, which do not overlap */
    char *words;   /* what to do, as a sentence */
} Proposal;

/* What proposals are made from, and the list that they go to. */
typedef struct {
    const ProgramRun *run;
    const Finding *finding;
    const Syntax *syntax; /* of the finding's file */
    GPtrArray *proposals; /* the likeliest first */
} Proposing;

GPtrArray *proposals_new(void);
Proposal *proposal_add(const Proposing *proposing, const char *words, ...) G_GNUC_PRINTF(2, 3);

/* The whole text, changed. `first_line` gets the line of the first change in it. */
char *proposal_apply(const Proposal *proposal, const char *text, guint *first_line);

/* Each copies `text`. A statement gets a line of its own, where its neighbour has one. */
void proposal_replace(Proposal *proposal, const Syntax *syntax, gssize first, gssize last,
                      const char *text);
void proposal_put_before(Proposal *proposal, const Syntax *syntax, const Statement *statement,
                         const char *text);
void proposal_put_after(Proposal *proposal, const Syntax *syntax, const Statement *statement,
                        const char *text);

/* A whole proposal. There is none where the statement is all of a loop or a branch. */
void propose_line_before(const Proposing *proposing, const Statement *statement, const char *text);

/* A whole proposal, to write `better` for these lexemes. */
void propose_replacement(const Proposing *proposing, gssize first, gssize last, const char *better);

/* The first hazard of these kinds that was found at the finding's line, or NULL. */
const JournalHazard *proposing_find_hazard(const Proposing *proposing, PtxHazardKind first,
                                           PtxHazardKind last);

/* The text of these lexemes. */
char *proposing_quote(const Proposing *proposing, gssize first, gssize last);
guint proposing_line_of(const Proposing *proposing, gssize lexeme);

void propose_atomic(const Proposing *proposing);
void propose_atomic_extreme(const Proposing *proposing);
void propose_barriers(const Proposing *proposing);
void propose_warp_steps(const Proposing *proposing);
void propose_guards(const Proposing *proposing);
void propose_zero(const Proposing *proposing);
void propose_more_blocks(const Proposing *proposing);
void propose_last_halving(const Proposing *proposing);
void propose_reset(const Proposing *proposing);
void propose_wait(const Proposing *proposing);
