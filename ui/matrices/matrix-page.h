#pragma once

#include "lab-page.h"

#define MATRIX_TYPE_PAGE (matrix_page_get_type())
G_DECLARE_FINAL_TYPE(MatrixPage, matrix_page, MATRIX, PAGE, LabPage)
