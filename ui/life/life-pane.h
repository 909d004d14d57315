/* One side of the tab: its board, under a bar with its device, kernel and rate. */
#pragma once

#include "life/life-editor.h"
#include "timing-bar.h"

#define LIFE_TYPE_PANE (life_pane_get_type())
G_DECLARE_FINAL_TYPE(LifePane, life_pane, LIFE, PANE, GtkBox)

void life_pane_attach(LifePane *self, LifeEditor *editor, LifeSideId side);
void life_pane_focus(LifePane *self);

/* Brings the texts up to date. The board redraws by itself. */
void life_pane_present(LifePane *self, const LifeStatus *status);

/* Where the time of the last frame went. FALSE if this side has no board. */
gboolean life_pane_get_timing(LifePane *self, const LifeStatus *status, TimingRow *row);
