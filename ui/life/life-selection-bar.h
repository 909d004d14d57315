/* The tools that float over the boards while cells are selected or about to be placed. */
#pragma once

#include "life/life-editor.h"

#define LIFE_TYPE_SELECTION_BAR (life_selection_bar_get_type())
G_DECLARE_FINAL_TYPE(LifeSelectionBar, life_selection_bar, LIFE, SELECTION_BAR, GtkBox)

/* Shows or hides it, too. */
void life_selection_bar_present(LifeSelectionBar *self, const LifeEditor *editor);
