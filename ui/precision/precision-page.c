#include "precision/precision-page.h"

struct _PrecisionPage {
    LabPage parent_instance;
};

G_DEFINE_FINAL_TYPE(PrecisionPage, precision_page, LAB_TYPE_PAGE)

static void precision_page_class_init(PrecisionPageClass *klass)
{
}

static void precision_page_init(PrecisionPage *self)
{
}
