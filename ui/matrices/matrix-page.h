/* The Matrices tab: A times B on the CPU and the GPU, with the verdict and its evidence. */
#pragma once

#include "lab-page.h"

#define MATRIX_TYPE_PAGE (matrix_page_get_type())
G_DECLARE_FINAL_TYPE(MatrixPage, matrix_page, MATRIX, PAGE, LabPage)
