/* The instructions that one line of the source became. */
#pragma once

#include "program/result.h"

#include <adwaita.h>

#define PTX_TYPE_VIEW (ptx_view_get_type())
G_DECLARE_FINAL_TYPE(PtxView, ptx_view, PTX, VIEW, GtkBox)

/* `result` may be NULL, and is not kept. `line` is one of the text that was compiled. */
void ptx_view_show(PtxView *self, const ProgramResult *result, const char *file, guint line);
