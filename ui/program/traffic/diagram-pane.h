/* The Diagrams pane: a menu of all that can be drawn of a run, and the diagram that is chosen.
 *
 * Signal "line-activated" (guint line, const char *file): the user wants to see this line. */
#pragma once

#include "program/result.h"

#include <adwaita.h>

#define DIAGRAM_TYPE_PANE (diagram_pane_get_type())
G_DECLARE_FINAL_TYPE(DiagramPane, diagram_pane, DIAGRAM, PANE, AdwBin)

/* `result` may be NULL, and must last until another is shown. It opens at the first fault that has
 * a diagram, or else at this line. */
void diagram_pane_show(DiagramPane *self, const ProgramResult *result, const char *file,
                       guint line);

/* Turns to what this line does, or to the counts of all lines if it does nothing to draw. */
void diagram_pane_follow_line(DiagramPane *self, const char *file, guint line);

/* Each also takes the focus. A position is one in the result's subjects. */
void diagram_pane_choose(DiagramPane *self, guint position);
void diagram_pane_choose_next_finding(DiagramPane *self);
void diagram_pane_focus(DiagramPane *self);
