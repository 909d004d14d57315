#include "prose.h"

/* With no least width, GTK 4.8 measures a label that breaks within words in two ways, and warns. */
#define LEAST_CHARACTERS 8

GtkLabel *prose_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "width-chars", LEAST_CHARACTERS, "selectable", TRUE,
                        "focusable", FALSE, "can-focus", FALSE, NULL);
}
