/* The changes that made an expression's two sides match, each with a button that makes it. */
#pragma once

#include <gtk/gtk.h>

/* A button activates "expression.apply" with the index of its remedy. */
#define REMEDY_TYPE_LIST (remedy_list_get_type())
G_DECLARE_FINAL_TYPE(RemedyList, remedy_list, REMEDY, LIST, GtkBox)

/* `remedies` are EvalRemedy. With NULL the list hides. */
void remedy_list_show(RemedyList *self, const GArray *remedies);
