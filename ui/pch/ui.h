/* Compiled once, since reading these takes longer than most of our files do. */
#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>
