/* One of the Precision tab's four views: a row of controls, the verdict, and the evidence.
 *
 * A view keeps its inputs in a plain struct. Controls are bound to the members, and the view runs
 * again soon after one changes. Jobs, reports and labs are made from the struct alone. */
#pragma once

#include "lab-page.h"
#include "precision/source-pane.h"
#include "verdict-banner.h"

/* "edited": the user typed into an input. */
#define PRECISION_TYPE_VIEW (precision_view_get_type())
G_DECLARE_DERIVABLE_TYPE(PrecisionView, precision_view, PRECISION, VIEW, AdwBin)

struct _PrecisionViewClass {
    AdwBinClass parent_class;

    /* Copy the view's own part of the tab's inputs, in and out. */
    void (*load)(PrecisionView *self, const PrecisionInputs *from);
    void (*store)(PrecisionView *self, PrecisionInputs *to);
    /* Starts a job on the inputs. */
    void (*run)(PrecisionView *self);
    /* The report of the last result, which belongs to the inputs. */
    Report *(*make_report)(PrecisionView *self);
    /* Adds the inputs to the report of a failure. */
    void (*add_inputs)(PrecisionView *self, Report *report);
    /* These may be NULL. */
    void (*open)(PrecisionView *self);
    void (*open_file)(PrecisionView *self, const char *path);
    void (*export_plot)(PrecisionView *self);
};

/* For a view's init function. Each member lives as long as the view; a choice is an enum. */
void precision_view_bind_text(PrecisionView *self, GtkEntry *entry, char **member);
void precision_view_bind_choice(PrecisionView *self, GtkDropDown *drop_down, guint *member);
void precision_view_bind_numbers(PrecisionView *self, SourcePane *pane, NumberInput *member);

/* Ends a view's init function, and gives it its opening inputs. `evidence` fades while it does not
 * belong to the inputs. */
void precision_view_set_up(PrecisionView *self, VerdictBanner *banner, GtkWidget *evidence);

/* The user chose something for which there is no bound control. */
void precision_view_note_choice(PrecisionView *self);

/* Takes in the view's part of `inputs`; what that leaves out goes back to how the view opens. */
void precision_view_load(PrecisionView *self, const PrecisionInputs *inputs, gboolean may_run);
void precision_view_store(PrecisionView *self, PrecisionInputs *inputs);

/* NULL if the inputs have neither a result nor an error yet. */
Report *precision_view_get_report(PrecisionView *self);

/* Runs now if the view is in sight, and else when it next is. */
void precision_view_run(PrecisionView *self);

/* Takes `job`, in place of any of its kind that is unfinished. */
void precision_view_submit(PrecisionView *self, const WorkerTask *task, gpointer job);

/* Shows a job's verdict, or why there is none. `doing` heads the dialog of a device fault. */
void precision_view_show_verdict(PrecisionView *self, Tone tone, const char *sentence,
                                 const char *detail);
void precision_view_show_prompt(PrecisionView *self, const char *sentence);
void precision_view_show_error(PrecisionView *self, const char *doing, const GError *error);

LabPage *precision_view_get_page(PrecisionView *self);

/* For a job to pass to device_find(). */
const char *precision_view_get_device_id(PrecisionView *self);
