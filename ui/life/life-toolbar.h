/* The row above the boards: playing, speed, tools, random cells and patterns. */
#pragma once

#include "life/life-editor.h"

#define LIFE_TYPE_TOOLBAR (life_toolbar_get_type())
G_DECLARE_FINAL_TYPE(LifeToolbar, life_toolbar, LIFE, TOOLBAR, GtkBox)

void life_toolbar_attach(LifeToolbar *self, LifeEditor *editor);
void life_toolbar_present(LifeToolbar *self);

/* By that many places of the slider. */
void life_toolbar_change_speed(LifeToolbar *self, int places);
/* At the density and from the seed that the Random popover shows. */
void life_toolbar_fill_at_random(LifeToolbar *self);
void life_toolbar_show_patterns(LifeToolbar *self);
