/* The Program tab: a user's whole CUDA program, and what a run of it showed. */
#pragma once

#include "lab-page.h"

#define PROGRAM_TYPE_PAGE (program_page_get_type())
G_DECLARE_FINAL_TYPE(ProgramPage, program_page, PROGRAM, PAGE, LabPage)
