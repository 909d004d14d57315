/* Follows a line from one version of a text to another, so that a run's findings still lead to the
 * right place after the text has been edited. */
#pragma once

#include <glib.h>

/* Lines count from 1, and 0 stays 0. For one that was itself changed, its likeliest place. */
guint line_after_edit(const char *before, const char *after, guint line);
