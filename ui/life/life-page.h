#pragma once

#include "lab-page.h"

#define LIFE_TYPE_PAGE (life_page_get_type())
G_DECLARE_FINAL_TYPE(LifePage, life_page, LIFE, PAGE, LabPage)

/* `board` is borrowed, and NULL if the tab has none yet. */
typedef void (*LifeBoardFetched)(gpointer owner, LifeBoard *board);

/* Copies the board from wherever it runs. If that fails the tab says so, and nothing is called. */
void life_page_fetch_board(LifePage *self, LifeBoardFetched fetched, gpointer owner);
