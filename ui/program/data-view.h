/* Any buffer as any launch left it: as numbers, a heat map or a board. */
#pragma once

#include "program/result.h"

#include <adwaita.h>

#define DATA_TYPE_VIEW (data_view_get_type())
G_DECLARE_FINAL_TYPE(DataView, data_view, DATA, VIEW, GtkBox)

/* Borrows `result` until the next call, and opens on its last launch. NULL empties the view. */
void data_view_show(DataView *self, const ProgramResult *result);

gboolean data_view_is_empty(DataView *self);

/* By ProgramEvent.number. */
void data_view_choose_launch(DataView *self, guint64 number);
