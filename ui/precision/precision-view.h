#pragma once

#include "lab-page.h"
#include "verdict-banner.h"

/* One of the Precision tab's four views: a row of controls, the verdict, and the evidence. */
#define PRECISION_TYPE_VIEW (precision_view_get_type())
G_DECLARE_DERIVABLE_TYPE(PrecisionView, precision_view, PRECISION, VIEW, AdwBin)

struct _PrecisionViewClass {
    AdwBinClass parent_class;

    /* Starts a job on what the inputs now hold. */
    void (*run)(PrecisionView *self);
    /* Both append Markdown; the evidence is of the last report. */
    void (*write_inputs)(PrecisionView *self, GString *document);
    void (*write_evidence)(PrecisionView *self, GString *document);
    /* These may be NULL. */
    void (*open)(PrecisionView *self);
    void (*open_file)(PrecisionView *self, const char *path);
    void (*save)(PrecisionView *self);
};

/* `evidence` fades while it does not belong to the inputs. */
void precision_view_lay_out(PrecisionView *self, GtkWidget *controls, GtkWidget *evidence);

/* Makes a property one of the view's inputs: it is saved under `key`, its present value is its
 * default, and the view runs again soon after it changes. */
void precision_view_add_input(PrecisionView *self, const char *key, gpointer object,
                              const char *property);

/* Takes an a{sv}. Inputs that it leaves out go back to their defaults. */
void precision_view_set_inputs(PrecisionView *self, GVariant *inputs);

/* The inputs as a section of a lab. */
void precision_view_save(PrecisionView *self, Lab *lab, const char *section);
void precision_view_restore(PrecisionView *self, const Lab *lab, const char *section,
                            gboolean may_run);

/* Markdown. FALSE if the inputs have no result. */
gboolean precision_view_write_report(PrecisionView *self, GString *document);

/* Runs now if the view is in sight, and else when it next is. */
void precision_view_run(PrecisionView *self);

/* Takes `job`, in place of any of its kind that is unfinished. */
void precision_view_submit(PrecisionView *self, const WorkerTask *task, gpointer job);

/* Shows a job's verdict, or why there is none. `doing` heads the dialog of a device fault. */
void precision_view_show_verdict(PrecisionView *self, Tone tone, const char *sentence,
                                 const char *detail);
void precision_view_show_prompt(PrecisionView *self, const char *sentence);
void precision_view_show_error(PrecisionView *self, const char *doing, const GError *error);

VerdictBanner *precision_view_get_banner(PrecisionView *self);
LabPage *precision_view_get_page(PrecisionView *self);
