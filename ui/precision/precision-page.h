#pragma once

#include "lab-page.h"

#define PRECISION_TYPE_PAGE (precision_page_get_type())
G_DECLARE_FINAL_TYPE(PrecisionPage, precision_page, PRECISION, PAGE, LabPage)

/* Brings a view into sight with these inputs; see precision_view_set_inputs(). */
void precision_page_show(PrecisionPage *self, const char *view, GVariant *inputs);
