/* Runs a program on the tab's worker, and feeds the RunView as it goes. It fetches a compiler only
 * once the user has agreed to that. */
#pragma once

#include "lab-page.h"
#include "program/run-view.h"

typedef struct ProgramRunner ProgramRunner;

/* `finished` is called once the view has a run's result. */
ProgramRunner *program_runner_new(LabPage *page, RunView *view, void (*finished)(LabPage *page));
/* Once the page's worker is gone, or about to go. */
void program_runner_free(ProgramRunner *runner);

typedef struct {
    const ProgramDraft *draft; /* copied */
    gboolean is_unconfined, may_fetch, studies_rounding;
    gboolean has_own_fix; /* it is an example, so none need be tried */
} RunRequest;

/* Ends any run that is going on. */
void program_runner_start(ProgramRunner *runner, RunRequest request);
void program_runner_stop(ProgramRunner *runner);
