#pragma once

#include "lab-page.h"

#define LIFE_TYPE_PAGE (life_page_get_type())
G_DECLARE_FINAL_TYPE(LifePage, life_page, LIFE, PAGE, LabPage)
