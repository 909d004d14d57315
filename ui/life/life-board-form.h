/* The board's size, edges and rule: to change them, or to start an empty board with them.
 * Signal: "new-board", once it has started one. */
#pragma once

#include "life/life-driver.h"

#define LIFE_TYPE_BOARD_FORM (life_board_form_get_type())
G_DECLARE_FINAL_TYPE(LifeBoardForm, life_board_form, LIFE, BOARD_FORM, GtkPopover)

void life_board_form_attach(LifeBoardForm *self, LifeDriver *driver);
