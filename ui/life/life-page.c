#include "life/life-page.h"

struct _LifePage {
    LabPage parent_instance;
};

G_DEFINE_FINAL_TYPE(LifePage, life_page, LAB_TYPE_PAGE)

static void life_page_class_init(LifePageClass *klass)
{
}

static void life_page_init(LifePage *self)
{
}
