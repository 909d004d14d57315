#pragma once

#include "life/life-board-form.h"
#include "life/life-page.h"
#include "life/life-pane.h"
#include "life/life-plot.h"
#include "verdict-banner.h"

/* What an example says about itself, with the button that goes on from there. */
typedef struct {
    const char *sentence, *detail, *button, *action;
} LifeLesson;

struct _LifePage {
    LabPage parent_instance;
    LifePane *cpu_pane, *gpu_pane;
    GtkButton *play;
    GtkAdjustment *speed, *density, *seed;
    GtkLabel *speed_label, *generation, *population, *board_label, *tools_label, *go_to_problem;
    GtkMenuButton *patterns_button, *random_button, *generation_button, *board_button;
    GtkEditable *go_to;
    GtkWidget *tools, *selection_tools, *floating_tools;
    LifeBoardForm *board_form;
    LifePlot *plot;
    VerdictBanner *verdict, *notice;
    TimingBar *timing;

    LifeDriver *driver;
    LifeEditor *editor;
    GSimpleActionGroup *actions;
    guint present_source;
    double presented_at;
    guint64 generations_due; /* to an example, once it has been drawn */
    const LifeLesson *lesson;
    LifeCensus saved;    /* of the board that the torus example wrote */
    LifeBoard *arriving; /* from a lab, until the worker has it */
    LifeBoardFetched fetched;
    gpointer fetcher;
};

/* life-page-actions.c */
void life_page_install_actions(LifePage *self);
void life_page_update_actions(LifePage *self, const LifeStatus *status);
const LabShortcut *life_page_shortcuts(void);

/* life-page-files.c */
void life_page_install_file_methods(LabPageClass *class);
/* Sends a job that makes a board. Unless it has a `done` of its own, the next one follows. */
void life_page_load(LifePage *self, LifeJob job);
void life_page_show_new_board(gpointer data, const LifeJob *job);
void life_page_use_kernel(LifePage *self, const char *name);
void life_page_open_text(LifePage *self, const char *text);
/* Drops what belonged to the last board: its plot, selection and example. */
void life_page_forget_board(LifePage *self);
void life_page_save_and_reload(LifePage *self);
void life_page_mend_kernel(LifePage *self);

/* life-page-state.c */
void life_page_install_state_methods(LabPageClass *class);

/* life-page.c */
void life_page_focus_board(LifePage *self);
int life_page_get_speed(LifePage *self);
void life_page_set_speed(LifePage *self, int speed);
