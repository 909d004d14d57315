/* The tab's commands and their keys, which are Golly's where Golly has one. */
#include "life/life-page-private.h"

#include "life/library.h"

#include <glib/gi18n.h>

static const char *const tool_names[] = {"draw", "erase", "select", "pan"};

static void set_state(LifePage *self, const char *name, GVariant *state)
{
    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)), state);
}

static void play_or_pause(LifePage *self, int unused)
{
    life_driver_set_playing(self->driver, !life_driver_is_playing(self->driver));
}

static void place_or_play(LifePage *self, int unused)
{
    if (self->editor->floating.area.width > 0)
        life_editor_drop(self->editor);
    else
        play_or_pause(self, 0);
}

static void cancel_or_pause(LifePage *self, int unused)
{
    if (self->editor->floating.area.width > 0 || self->editor->selection.width > 0)
        life_editor_cancel(self->editor);
    else
        life_driver_set_playing(self->driver, FALSE);
}

enum { STEP, RESET, UNDO, REDO };

static void travel(LifePage *self, int way)
{
    static const struct {
        LifeOperation operation;
        const char *failure;
    } ways[] = {
        [STEP] = {life_job_step, N_("Could Not Run the Board")},
        [RESET] = {life_job_reset, N_("Could Not Reset")},
        [UNDO] = {life_job_undo, N_("Could Not Undo")},
        [REDO] = {life_job_redo, N_("Could Not Redo")},
    };
    /* Lifted cells belong to the board that they were lifted from. */
    if (self->editor->floating.source.width > 0)
        life_editor_cancel(self->editor);
    life_driver_set_playing(self->driver, FALSE);
    life_driver_submit(self->driver, (LifeJob){ways[way].operation, _("Running"),
                                               _(ways[way].failure), .count = way == STEP});
}

static void change_speed(LifePage *self, int steps)
{
    gtk_adjustment_set_value(self->speed, gtk_adjustment_get_value(self->speed) + steps);
}

static void on_mode_set(gpointer self, const LifeJob *job)
{
    LifePage *page = self;
    /* The pane that had the focus may be about to go. */
    if (job->has_status) {
        life_pane_present(page->cpu_pane, &job->status);
        life_pane_present(page->gpu_pane, &job->status);
    }
    life_page_focus_board(self);
}

/* Asking for the current mode goes back to lockstep. */
static void toggle_mode(LifePage *self, int mode)
{
    const LifeStatus *status = life_driver_get_status(self->driver);
    LifeMode wanted = status && (int)status->mode == mode ? LIFE_MODE_LOCKSTEP : (LifeMode)mode;
    life_driver_submit(self->driver, (LifeJob){life_job_set_mode, _("Copying the board"),
                                               _("Could Not Copy the Board"), on_mode_set, self,
                                               .setup.mode = wanted});
    if (wanted == LIFE_MODE_RACE)
        life_driver_set_playing(self->driver, TRUE);
}

static void zoom(LifePage *self, int inwards)
{
    life_editor_zoom(self->editor, inwards ? 2 : 0.5);
}

static void fit(LifePage *self, int whole_board)
{
    if (whole_board)
        life_editor_fit(self->editor, life_grid_rect(self->editor->grid));
    else
        life_editor_fit_pattern(self->editor);
}

static void show_difference(LifePage *self, int unused)
{
    const int around = 10;
    LifeDifference first = life_driver_get_status(self->driver)->difference;
    life_editor_fit(self->editor,
                    (LifeRect){first.x - around, first.y - around, 2 * around + 1, 2 * around + 1});
}

static void toggle_grid(LifePage *self, int unused)
{
    life_editor_toggle_grid(self->editor);
}

static void choose_tool(LifePage *self, int tool)
{
    life_editor_set_tool(self->editor, tool);
}

static void toggle_cell(LifePage *self, int unused)
{
    life_editor_move_cursor(self->editor, self->editor->cursor, TRUE);
    life_editor_begin_stroke(self->editor, self->editor->cursor, TRUE, TRUE);
}

static void select_all(LifePage *self, int all)
{
    life_editor_select(self->editor, all ? life_grid_rect(self->editor->grid) : (LifeRect){0});
}

static void copy(LifePage *self, int cuts)
{
    life_editor_copy(self->editor, cuts);
}

static void paste(LifePage *self, int unused)
{
    life_page_focus_board(self);
    life_editor_paste(self->editor);
}

static void lift(LifePage *self, int unused)
{
    life_page_focus_board(self);
    life_editor_lift_selection(self->editor);
}

static void turn(LifePage *self, int how)
{
    life_editor_turn(self->editor, how);
}

static void fill(LifePage *self, int at_random)
{
    gtk_menu_button_popdown(self->random_button);
    life_editor_fill(self->editor, at_random ? gtk_adjustment_get_value(self->density) / 100 : 0,
                     (guint64)gtk_adjustment_get_value(self->seed));
}

static void pop_up(LifePage *self, int button_offset)
{
    gtk_menu_button_popup(G_STRUCT_MEMBER(GtkMenuButton *, self, button_offset));
}

static void follow_lesson(LifePage *self, int mends_kernel)
{
    (mends_kernel ? life_page_mend_kernel : life_page_save_and_reload)(self);
}

static void open_classic(LifePage *self, int index)
{
    life_page_open_text(self, life_classics()[index].rle);
}

static void place_classic(LifePage *self, int index)
{
    life_editor_float(self->editor, life_classics()[index].pattern->cells);
}

/* The action's parameter is the handler's argument. */
#define GIVEN G_MININT

typedef struct {
    const char *name;
    void (*run)(LifePage *self, int argument);
    int argument;
    LabShortcut shortcut;
} Command;

static const Command commands[] = {
    {"play", play_or_pause},
    {"enter", place_or_play, 0, {N_("Play, Pause or Place"), "Return"}},
    {"escape", cancel_or_pause, 0, {N_("Cancel, Deselect or Pause"), "Escape"}},
    {"step", travel, STEP, {N_("Next Generation"), "space"}},
    {"reset", travel, RESET, {N_("Reset"), "<Control>r"}},
    {"go-to",
     pop_up,
     offsetof(LifePage, generation_button),
     {N_("Go to Generation"), "<Control>g"}},
    {"faster", change_speed, 1, {N_("Faster"), "plus equal"}},
    {"slower", change_speed, -1, {N_("Slower"), "minus"}},
    {"race", toggle_mode, LIFE_MODE_RACE, {N_("Race"), "r"}},
    {"only-cpu", toggle_mode, LIFE_MODE_CPU, {N_("Only the CPU"), "c"}},
    {"only-gpu", toggle_mode, LIFE_MODE_GPU, {N_("Only the GPU"), "g"}},
    {"compare", toggle_mode, LIFE_MODE_LOCKSTEP},
    {"zoom-in", zoom, TRUE, {N_("Zoom In"), "bracketright <Control>plus"}},
    {"zoom-out", zoom, FALSE, {N_("Zoom Out"), "bracketleft <Control>minus"}},
    {"fit-pattern", fit, FALSE, {N_("Fit the Pattern"), "f"}},
    {"fit-board", fit, TRUE, {N_("Fit the Board"), "<Control>0"}},
    {"show-difference", show_difference},
    {"grid", toggle_grid, 0, {N_("Grid Lines"), "l"}},
    {"draw", choose_tool, LIFE_TOOL_DRAW, {N_("Draw"), "F2"}},
    {"erase", choose_tool, LIFE_TOOL_ERASE, {N_("Erase"), "F3"}},
    {"select", choose_tool, LIFE_TOOL_SELECT, {N_("Select"), "F4"}},
    {"pan", choose_tool, LIFE_TOOL_PAN, {N_("Pan"), "F5"}},
    {"toggle-cell", toggle_cell, 0, {N_("Change the Cell at the Cursor"), "d"}},
    {"undo", travel, UNDO, {N_("Undo"), "<Control>z"}},
    {"redo", travel, REDO, {N_("Redo"), "<Shift><Control>z"}},
    {"select-all", select_all, TRUE, {N_("Select All"), "<Control>a"}},
    {"select-none", select_all, FALSE, {N_("Remove the Selection"), "<Control>k"}},
    {"cut", copy, TRUE, {N_("Cut"), "<Control>x"}},
    {"copy", copy, FALSE, {N_("Copy"), "<Control>c"}},
    {"paste", paste, 0, {N_("Paste"), "<Control>v"}},
    {"move", lift, 0, {N_("Move the Selection"), "m"}},
    {"turn-left", turn, LIFE_TURN_LEFT, {N_("Rotate Left"), "less"}},
    {"turn-right", turn, LIFE_TURN_RIGHT, {N_("Rotate Right"), "greater"}},
    {"flip-across", turn, LIFE_FLIP_LEFT_RIGHT, {N_("Flip Left to Right"), "x"}},
    {"flip-down", turn, LIFE_FLIP_TOP_BOTTOM, {N_("Flip Top to Bottom"), "y"}},
    {"clear", fill, FALSE, {N_("Clear"), "Delete"}},
    {"random", fill, TRUE, {N_("Fill at Random"), "<Control>5"}},
    {"board",
     pop_up,
     offsetof(LifePage, board_button),
     {N_("New Board, Size or Rule"), "<Control>n"}},
    {"patterns", pop_up, offsetof(LifePage, patterns_button), {N_("Patterns"), "<Control>p"}},
    {"open-classic", open_classic, GIVEN},
    {"place-classic", place_classic, GIVEN},
    {"save-and-reload", follow_lesson, FALSE},
    {"mend-kernel", follow_lesson, TRUE},
};

/* The canvas handles these itself. */
static const LabShortcut arrow_keys[] = {
    {N_("Move the Cursor or the Pattern"), "Left Right"},
    {N_("Select from the Cursor"), "<Shift>Left <Shift>Right"},
    {N_("Pan the View"), "<Control>Left <Control>Right"},
};

const LabShortcut *life_page_shortcuts(void)
{
    static LabShortcut all[G_N_ELEMENTS(commands) + G_N_ELEMENTS(arrow_keys) + 1];
    gsize count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].shortcut.title)
            all[count++] = commands[i].shortcut;
    memcpy(all + count, arrow_keys, sizeof arrow_keys);
    return all;
}

static void on_activate(GAction *action, GVariant *parameter, LifePage *self)
{
    const Command *command = commands;
    while (!g_str_equal(command->name, g_action_get_name(action)))
        command++;
    command->run(self, parameter ? g_variant_get_int32(parameter) : command->argument);
}

/* Keys that a popover has no use for must not reach the board behind it. */
static gboolean on_shortcut(GtkWidget *widget, GVariant *unused, gpointer name)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    if (focus && gtk_widget_get_mapped(focus) && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER))
        return FALSE;
    g_action_group_activate_action(G_ACTION_GROUP(LIFE_PAGE(widget)->actions), name, NULL);
    return TRUE;
}

static void add_keys(LifePage *self, GtkShortcutScope scope)
{
    GtkShortcutController *controller = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    gtk_shortcut_controller_set_scope(controller, scope);
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        g_auto(GStrv) keys =
            g_strsplit(command->shortcut.keys ? command->shortcut.keys : "", " ", -1);
        for (char **key = keys; *key; key++)
            gtk_shortcut_controller_add_shortcut(
                controller, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(*key),
                                             gtk_callback_action_new(
                                                 on_shortcut, (gpointer)command->name, NULL)));
    }
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(controller));
}

void life_page_install_actions(LifePage *self)
{
    self->actions = g_simple_action_group_new();
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        gboolean is_switch = command->run == choose_tool || command->run == toggle_grid ||
                             g_str_equal(command->name, "race");
        g_autoptr(GSimpleAction) action =
            is_switch
                ? g_simple_action_new_stateful(command->name, NULL, g_variant_new_boolean(FALSE))
                : g_simple_action_new(command->name,
                                      command->argument == GIVEN ? G_VARIANT_TYPE_INT32 : NULL);
        g_signal_connect(action, "activate", G_CALLBACK(on_activate), self);
        g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
    }
    gtk_widget_insert_action_group(GTK_WIDGET(self), "life", G_ACTION_GROUP(self->actions));
    /* The first serves when the focus is in the header bar. The second comes before the window's
     * own use of Enter and Space. */
    add_keys(self, GTK_SHORTCUT_SCOPE_MANAGED);
    add_keys(self, GTK_SHORTCUT_SCOPE_LOCAL);
}

void life_page_update_actions(LifePage *self, const LifeStatus *status)
{
    const LifeEditor *editor = self->editor;
    gboolean selects = editor->selection.width > 0;
    gboolean turns = selects || editor->floating.area.width > 0;
    const struct {
        const char *name;
        gboolean enabled;
    } states[] = {
        {"undo", status->can_undo}, {"redo", status->can_redo}, {"reset", status->can_reset},
        {"move", selects},          {"select-none", selects},   {"turn-left", turns},
        {"turn-right", turns},      {"flip-across", turns},     {"flip-down", turns},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
        g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(
                                        G_ACTION_MAP(self->actions), states[i].name)),
                                    states[i].enabled);
    for (LifeTool tool = 0; tool < G_N_ELEMENTS(tool_names); tool++)
        set_state(self, tool_names[tool], g_variant_new_boolean(editor->tool == tool));
    set_state(self, "grid", g_variant_new_boolean(editor->shows_grid));
    set_state(self, "race", g_variant_new_boolean(status->mode == LIFE_MODE_RACE));
}
