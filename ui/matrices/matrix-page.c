#include "matrices/matrix-page.h"

struct _MatrixPage {
    LabPage parent_instance;
};

G_DEFINE_FINAL_TYPE(MatrixPage, matrix_page, LAB_TYPE_PAGE)

static void matrix_page_class_init(MatrixPageClass *klass)
{
}

static void matrix_page_init(MatrixPage *self)
{
}
