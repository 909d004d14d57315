/* What GTK and libadwaita do differently from one supported version to the next. */
#pragma once

#include <adwaita.h>

/* Callbacks are not made once their `owner` is gone. */
typedef void (*FileChosen)(GtkWidget *owner, const char *path);

typedef struct {
    const char *name;     /* translated */
    const char *patterns; /* "*.csv;*.tsv" */
} FileKind;

/* A row with no name ends `kinds`, which must be the same whenever `title` is. Opening also offers
 * "All Files". */
void compat_choose_to_open(GtkWidget *owner, const char *title, const FileKind *kinds,
                           FileChosen chosen);
void compat_choose_to_save(GtkWidget *owner, const char *title, const char *suggested_name,
                           const FileKind *kinds, FileChosen chosen);

/* Lets files be dropped on `target`, which lives no longer than `owner`. */
void compat_accept_files(GtkWidget *target, GtkWidget *owner, FileChosen dropped);

typedef struct {
    const char *heading, *body; /* plain text */
    GtkWidget *extra;           /* shown under the body, or NULL */
    /* With a label there is a second button, which activates this action of the window. */
    const char *action_label, *action_name;
    /* Likewise a third, for giving something up. Close then reads Cancel. */
    const char *discard_label, *discard_name;
} Alert;

void compat_alert(GtkWindow *parent, const Alert *alert);

/* Takes over the caller's reference to `toast`. */
void compat_add_toast(AdwToastOverlay *overlay, AdwToast *toast);

void compat_show_about(GtkWindow *parent);
