/* From one launch of a kernel to the next, the view stays on the same parameter, so that it plays
 * like a film even where the program swaps two buffers. How a buffer is read is guessed again only
 * for one of another size or type, so the user's choices outlast a new run. */
#include "program/data-view.h"

#include "choice.h"
#include "config.h"
#include "grid/number-grid.h"
#include "program/viewing/buffer-table.h"
#include "prose.h"

#include <glib/gi18n.h>

/* A map more oblong than this is stretched to fill the pane. */
#define MOST_OBLONG 4
/* In characters. A drop-down is as wide as its title. */
#define LONGEST_BUFFER_NAME 20

/* A launch that was given buffers, and where those are among the result's. */
typedef struct {
    guint64 number;
    const ProgramEvent *event; /* or NULL */
    guint first, count;
} Moment;

struct _DataView {
    GtkBox parent_instance;
    GtkWidget *controls, *launch_slider;
    GtkDropDown *buffers, *look, *type;
    GtkLabel *launch_name, *caption;
    GtkAdjustment *launch_index;
    GtkSpinButton *row_length;
    AdwBin *frame;
    NumberGrid *grid;

    const ProgramResult *result;
    GArray *launches;            /* of Moment */
    const Moment *launch;        /* the chosen one */
    const ProgramBuffer *chosen; /* NULL if there is none */
    ProgramBuffer shown;         /* the same, as the chosen type */

    /* Of the buffer for which the choices were last guessed. */
    guint64 guessed_bytes;
    JournalElement guessed_element;
    gboolean has_typed_row_length, has_chosen_look;
    gboolean is_live; /* a change of a control is the user's */
};

G_DEFINE_FINAL_TYPE(DataView, data_view, GTK_TYPE_BOX)

static gsize index_at(DataView *self, GridPlace place)
{
    return place.row * number_grid_get_view(self->grid)->columns + place.column;
}

static void word_cell(gpointer data, GridPlace place, GridCell *cell)
{
    DataView *self = data;
    const ProgramBuffer *buffer = &self->shown;
    gsize index = index_at(self, place);
    if (index >= program_buffer_count(buffer))
        return;
    buffer_format_element(buffer, index, cell->text);
    cell->dimmed =
        buffer->pitch && index * buffer->element.bytes % buffer->pitch >= buffer->row_bytes;
}

static char *describe_buffer(const ProgramBuffer *buffer)
{
    gsize all = buffer->whole_bytes / buffer->element.bytes;
    g_autofree char *whole = text_count(all), *kept = text_count(program_buffer_count(buffer));
    g_autofree char *size = g_format_size(buffer->whole_bytes);
    g_autofree char *count =
        program_buffer_count(buffer) < all
            ? g_strdup_printf(_("The first %1$s of %2$s elements"), kept, whole)
            : g_strdup_printf(ngettext("%s element", "%s elements", all), whole);
    return g_strjoin(" · ", count, size,
                     buffer->is_unchanged ? _("unchanged since the last launch that had it") : NULL,
                     NULL);
}

static void show_caption(DataView *self)
{
    const GridView *view = number_grid_get_view(self->grid);
    gsize index = index_at(self, view->cursor);
    char value[NUMBER_BUFFER_SIZE];
    if (!self->chosen)
        return;
    g_autofree char *caption =
        view->has_selection && index < program_buffer_count(&self->shown)
            ? g_strdup_printf("%s[%zu] = %s", self->shown.name, index,
                              buffer_format_element(&self->shown, index, value))
            : describe_buffer(&self->shown);
    gtk_label_set_text(self->caption, caption);
}

static void fill_grid(DataView *self)
{
    g_autoptr(Table) table =
        buffer_to_table(&self->shown, gtk_spin_button_get_value_as_int(self->row_length));
    GridContent content = {
        .table = table,
        .restyle = word_cell,
        .data = self,
        .placeholder = _("The buffer is smaller than one element of this type."),
        .counts_from_zero = TRUE,
        .missing = table ? table_count(table) - program_buffer_count(&self->shown) : 0,
        .has_square_cells = table && MAX(table->rows, table->columns) <=
                                         MOST_OBLONG * MIN(table->rows, table->columns),
        .is_board = choice_get(self->look) == BUFFER_AS_BOARD,
    };
    GridView *view = number_grid_get_view(self->grid);
    grid_view_set_characters(view, 0);
    number_grid_set_content(self->grid, &content);
    gboolean wants_numbers = choice_get(self->look) == BUFFER_AS_NUMBERS;
    if (wants_numbers != (view->zoom == 0))
        grid_view_set_zoom(view, wants_numbers ? 0 : 1);
    show_caption(self);
}

/* Reads the chosen buffer as the chosen type, and guesses the length of its rows unless typed. */
static void lay_out(DataView *self)
{
    self->is_live = FALSE;
    self->shown = buffer_read_as(self->chosen, choice_get_item(self->type));
    gtk_spin_button_set_range(self->row_length, 1,
                              (double)MAX(program_buffer_count(&self->shown), 1));
    if (!self->has_typed_row_length)
        gtk_spin_button_set_value(self->row_length,
                                  (double)buffer_guess_row_length(&self->shown, self->launch->event,
                                                                  choice_get(self->look)));
    fill_grid(self);
    self->is_live = TRUE;
}

/* A look that was guessed is kept while the slider moves, so that the film does not flicker. */
static void choose_buffer(DataView *self, const ProgramBuffer *buffer, gboolean keeps_look)
{
    self->is_live = FALSE;
    self->chosen = buffer;
    if (buffer->whole_bytes != self->guessed_bytes ||
        buffer->element.kind != self->guessed_element.kind ||
        buffer->element.bytes != self->guessed_element.bytes) {
        self->guessed_bytes = buffer->whole_bytes;
        self->guessed_element = buffer->element;
        self->has_typed_row_length = self->has_chosen_look = keeps_look = FALSE;
        choice_set_item(self->type, buffer_guess_type(buffer));
        grid_view_unselect(number_grid_get_view(self->grid));
    }
    ProgramBuffer typed = buffer_read_as(buffer, choice_get_item(self->type));
    if (!keeps_look && !self->has_chosen_look)
        choice_set(self->look, buffer_guess_look(&typed, self->launch->event));
    lay_out(self);
}

static const ProgramBuffer *buffer_of(DataView *self, const Moment *launch, guint position)
{
    return self->result->buffers->pdata[launch->first + position];
}

/* The same parameter of the same kernel, or the same memory, or the last that the launch changed.
 */
static guint find_successor(DataView *self, const Moment *next)
{
    const Moment *last = self->launch;
    if (last && last->event && next->event && last->count == next->count &&
        g_str_equal(last->event->name, next->event->name))
        return gtk_drop_down_get_selected(self->buffers);
    guint changed = next->count - 1;
    for (guint i = 0; i < next->count; i++) {
        const ProgramBuffer *buffer = buffer_of(self, next, i);
        if (self->chosen && buffer->allocation == self->chosen->allocation)
            return i;
        changed = buffer->is_unchanged ? changed : i;
    }
    return changed;
}

static void list_buffers(DataView *self, guint selected)
{
    gtk_drop_down_set_model(self->buffers, NULL);
    for (guint i = 0; i < self->launch->count; i++) {
        const ProgramBuffer *buffer = buffer_of(self, self->launch, i);
        glong length = g_utf8_strlen(buffer->name, -1), cut = MAX(length - LONGEST_BUFFER_NAME, 0);
        g_autofree char *title =
            g_strconcat(cut ? "…" : "", g_utf8_offset_to_pointer(buffer->name, cut), NULL);
        choice_add_item(self->buffers, title, buffer);
    }
    gtk_drop_down_set_selected(self->buffers, selected);
}

static void show_launch(DataView *self, guint index)
{
    const Moment *launch = &g_array_index(self->launches, Moment, index);
    guint position = find_successor(self, launch);
    gboolean keeps_look = self->launch != NULL;
    self->is_live = FALSE;
    self->launch = launch;
    list_buffers(self, position);
    gtk_adjustment_set_value(self->launch_index, index);
    g_autofree char *number = text_count(launch->number);
    /* Translators: follows a buffer's name. A launch's number, and its kernel. */
    g_autofree char *name = g_strdup_printf(_("after launch %1$s, %2$s"), number,
                                            launch->event ? launch->event->name : "?");
    gtk_label_set_text(self->launch_name, name);
    choose_buffer(self, buffer_of(self, launch, position), keeps_look);
}

static void gather_launches(DataView *self)
{
    const GPtrArray *buffers = self->result->buffers, *events = self->result->events;
    Moment *last = NULL;
    for (guint i = 0; i < buffers->len; i++) {
        guint64 number = ((const ProgramBuffer *)buffers->pdata[i])->launch;
        if (!last || last->number != number) {
            g_array_append_vals(self->launches, &(Moment){.number = number, .first = i}, 1);
            last = &g_array_index(self->launches, Moment, self->launches->len - 1);
        }
        last->count++;
        for (guint each = 0; !last->event && each < events->len; each++) {
            const ProgramEvent *event = events->pdata[each];
            if (event->kind == PROGRAM_LAUNCH && event->number == number)
                last->event = event;
        }
    }
}

void data_view_show(DataView *self, const ProgramResult *result)
{
    self->is_live = FALSE;
    self->result = result;
    self->launch = NULL;
    self->chosen = NULL;
    g_array_set_size(self->launches, 0);
    if (result)
        gather_launches(self);
    guint count = self->launches->len;
    gtk_widget_set_visible(self->controls, count > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->caption), count > 0);
    gtk_widget_set_visible(self->launch_slider, count > 1);
    gtk_adjustment_set_upper(self->launch_index, MAX(count, 1) - 1);
    const char *nothing = result ? _("No launch left a buffer to show.")
                                 : _("Buffers are shown once the run has ended.");
    if (count > 0)
        show_launch(self, count - 1);
    else
        number_grid_set_content(self->grid, &(GridContent){.placeholder = nothing});
}

gboolean data_view_is_empty(DataView *self)
{
    return self->launches->len == 0;
}

void data_view_choose_launch(DataView *self, guint64 number)
{
    for (guint i = 0; i < self->launches->len; i++)
        if (g_array_index(self->launches, Moment, i).number == number)
            show_launch(self, i);
}

static void on_launch_chosen(DataView *self)
{
    if (self->is_live)
        show_launch(self, (guint)gtk_adjustment_get_value(self->launch_index));
}

static void on_buffer_chosen(DataView *self)
{
    if (self->is_live)
        choose_buffer(self, choice_get_item(self->buffers), FALSE);
}

static void on_type_chosen(DataView *self)
{
    if (self->is_live)
        lay_out(self);
}

static void on_look_chosen(DataView *self)
{
    self->has_chosen_look |= self->is_live;
    on_type_chosen(self);
}

static void on_row_length_chosen(DataView *self)
{
    self->has_typed_row_length |= self->is_live;
    on_type_chosen(self);
}

/* Zooming the grid far enough turns numbers into a map, and back. */
static void on_view_changed(DataView *self, GridView *view)
{
    if (!self->is_live || (view->zoom == 0) == (choice_get(self->look) == BUFFER_AS_NUMBERS))
        return;
    self->is_live = FALSE;
    choice_set(self->look, view->zoom == 0 ? BUFFER_AS_NUMBERS : BUFFER_AS_HEAT_MAP);
    fill_grid(self);
    self->is_live = TRUE;
}

static void data_view_dispose(GObject *object)
{
    DATA_VIEW(object)->is_live = FALSE;
    G_OBJECT_CLASS(data_view_parent_class)->dispose(object);
}

static void data_view_finalize(GObject *object)
{
    g_array_unref(DATA_VIEW(object)->launches);
    G_OBJECT_CLASS(data_view_parent_class)->finalize(object);
}

static void data_view_class_init(DataViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = data_view_dispose;
    G_OBJECT_CLASS(klass)->finalize = data_view_finalize;
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX "/ui/program/data-view.ui");
    gtk_widget_class_bind_template_child(widget, DataView, controls);
    gtk_widget_class_bind_template_child(widget, DataView, launch_slider);
    gtk_widget_class_bind_template_child(widget, DataView, buffers);
    gtk_widget_class_bind_template_child(widget, DataView, look);
    gtk_widget_class_bind_template_child(widget, DataView, type);
    gtk_widget_class_bind_template_child(widget, DataView, launch_name);
    gtk_widget_class_bind_template_child(widget, DataView, caption);
    gtk_widget_class_bind_template_child(widget, DataView, launch_index);
    gtk_widget_class_bind_template_child(widget, DataView, row_length);
    gtk_widget_class_bind_template_child(widget, DataView, frame);
    gtk_widget_class_bind_template_callback(widget, on_launch_chosen);
    gtk_widget_class_bind_template_callback(widget, on_buffer_chosen);
    gtk_widget_class_bind_template_callback(widget, on_look_chosen);
    gtk_widget_class_bind_template_callback(widget, on_type_chosen);
    gtk_widget_class_bind_template_callback(widget, on_row_length_chosen);
}

static void data_view_init(DataView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    prose_wrap(self->caption);
    self->launches = g_array_new(FALSE, FALSE, sizeof(Moment));
    choice_add(self->look, _("Numbers"), BUFFER_AS_NUMBERS);
    choice_add(self->look, _("Heat Map"), BUFFER_AS_HEAT_MAP);
    choice_add(self->look, _("Board"), BUFFER_AS_BOARD);
    for (const BufferType *type = buffer_types; type->name; type++)
        choice_add_item(self->type, type->name, type);

    self->grid = number_grid_new(NULL, _("The Buffer’s Elements"));
    gtk_widget_add_css_class(GTK_WIDGET(self->grid), "compact");
    adw_bin_set_child(self->frame, number_grid_frame(self->grid));
    GridView *view = number_grid_get_view(self->grid);
    g_signal_connect_object(view, "selected", G_CALLBACK(show_caption), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
}
