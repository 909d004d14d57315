/* The row below the boards: generation, population, the board's shape, and where the time went. */
#pragma once

#include "life/life-loader.h"
#include "timing-bar.h"

#define LIFE_TYPE_STATUS_BAR (life_status_bar_get_type())
G_DECLARE_FINAL_TYPE(LifeStatusBar, life_status_bar, LIFE, STATUS_BAR, GtkBox)

/* From then on it plots each generation that the driver brings. */
void life_status_bar_attach(LifeStatusBar *self, LifeDriver *driver, LifeLoader *loader);
void life_status_bar_present(LifeStatusBar *self, const LifeStatus *status, const TimingRow *times,
                             guint time_count);

void life_status_bar_ask_for_generation(LifeStatusBar *self);
void life_status_bar_show_board_form(LifeStatusBar *self);
