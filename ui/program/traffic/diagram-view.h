/* Shows one diagram, as large as there is room for, and scrolls it if there is too little. The
 * pointer and the arrow keys go from part to part, and each tells what it stands for.
 *
 * Signal "spot-activated" (const Spot *spot): a part was clicked, or Enter was pressed on it. The
 * spot lasts until another diagram is shown. */
#pragma once

#include "program/traffic/diagrams/diagram.h"

#include <adwaita.h>

#define DIAGRAM_TYPE_VIEW (diagram_view_get_type())
G_DECLARE_FINAL_TYPE(DiagramView, diagram_view, DIAGRAM, VIEW, AdwBin)

/* What `diagram` points at must last while it is shown. One with no subject shows nothing. */
void diagram_view_show(DiagramView *self, Diagram diagram);
void diagram_view_focus(DiagramView *self);

/* Asks for a file, and saves the diagram that is shown now, laid out for a page. */
void diagram_view_export(DiagramView *self);
