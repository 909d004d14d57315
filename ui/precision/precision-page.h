/* The Precision tab: Expression, Sum, Sweep and Compare. */
#pragma once

#include "lab-page.h"

#define PRECISION_TYPE_PAGE (precision_page_get_type())
G_DECLARE_FINAL_TYPE(PrecisionPage, precision_page, PRECISION, PAGE, LabPage)

/* Brings `inputs->view` into sight, and runs it on its part of the inputs. */
void precision_page_show(PrecisionPage *self, const PrecisionInputs *inputs);
