#pragma once

#include "lab-page.h"

#define PRECISION_TYPE_PAGE (precision_page_get_type())
G_DECLARE_FINAL_TYPE(PrecisionPage, precision_page, PRECISION, PAGE, LabPage)
