/* Draws a Coverage: a cell for each entry of C, coloured and marked by how often it was written,
 * under the outlines of the blocks. */
#include "matrices/kernel/coverage-view.h"

#include "config.h"
#include "palette.h"

#include <glib/gi18n.h>
#include <math.h>

/* In pixels. Below the two least sizes, marks and outlines would only blur the picture. */
#define MARGIN 8
#define LARGEST_CELL 34
#define LEAST_MARKED_CELL 7
#define LEAST_BLOCK_PIXELS 4
#define SWATCH 14

struct _CoverageView {
    GtkBox parent_instance;
    GtkWidget *picture;
    GtkBox *legend;
    GtkLabel *caption;
    const Coverage *coverage;
    gboolean has_cursor;
    gsize row, column;
    double pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE(CoverageView, coverage_view, GTK_TYPE_BOX)

static const struct {
    const char *name;
    Color color;
    double opacity;
} looks[] = {
    [COVER_ONCE] = {.name = N_("Once"), .color = COLOR_GOOD, .opacity = 0.35},
    [COVER_NEVER] = {.name = N_("Never"), .color = COLOR_BAD, .opacity = 0.55},
    [COVER_SEVERAL] = {.name = N_("Several"), .color = COLOR_CAUTION, .opacity = 0.7},
    [COVER_OUTSIDE] = {.name = N_("Outside C"), .color = COLOR_DIM_TEXT, .opacity = 0.15},
};

/* Where the picture lies in the widget, and the size of one entry. */
typedef struct {
    double left, top, width, height;
} Frame;

static Frame frame_of(const CoverageView *self)
{
    double rows = (double)self->coverage->rows, columns = (double)self->coverage->columns;
    double across = gtk_widget_get_width(self->picture),
           down = gtk_widget_get_height(self->picture);
    double width = (across - 2 * MARGIN) / columns, height = (down - 2 * MARGIN) / rows;
    double side = MIN(MIN(width, height), LARGEST_CELL);
    /* Entries are square unless that would leave a sliver. */
    width = side >= 2 ? floor(side) : MIN(width, MAX(side, 24 / columns));
    height = side >= 2 ? floor(side) : MIN(height, MAX(side, 24 / rows));
    return (Frame){
        .left = round((across - width * columns) / 2),
        .top = round((down - height * rows) / 2),
        .width = width,
        .height = height,
    };
}

/* A sign as well as a colour: a cross for never, two dots for several, a stroke for outside. */
static void draw_cell(cairo_t *cr, CoverageState cover, double x, double y, double side)
{
    palette_use(cr, looks[cover].color, looks[cover].opacity);
    cairo_rectangle(cr, x + 0.5, y + 0.5, side - 1, side - 1);
    cairo_fill(cr);
    palette_use(cr, COLOR_TEXT, cover == COVER_OUTSIDE ? 0.25 : 0.8);
    cairo_set_line_width(cr, MAX(1, side / 16));
    if (cover == COVER_NEVER || cover == COVER_OUTSIDE) {
        cairo_move_to(cr, x + 0.3 * side, y + 0.7 * side);
        cairo_rel_line_to(cr, 0.4 * side, -0.4 * side);
    }
    if (cover == COVER_NEVER) {
        cairo_move_to(cr, x + 0.3 * side, y + 0.3 * side);
        cairo_rel_line_to(cr, 0.4 * side, 0.4 * side);
    }
    cairo_stroke(cr);
    for (int dot = 0; cover == COVER_SEVERAL && dot < 2; dot++) {
        cairo_arc(cr, x + (0.34 + 0.32 * dot) * side, y + side / 2, side / 10, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

static void draw_cells(cairo_t *cr, const Coverage *coverage, Frame frame)
{
    for (gsize row = 0; row < coverage->rows; row++)
        for (gsize column = 0; column < coverage->columns; column++) {
            CoverageState cover = coverage_at(coverage, row, column);
            if (cover != COVER_NOTHING)
                draw_cell(cr, cover, (double)column * frame.width, (double)row * frame.height,
                          frame.width);
        }
}

/* Too small for signs, so each state is a mask with a texture of its own. */
static void draw_pixels(cairo_t *cr, const Coverage *coverage, Frame frame)
{
    int width = (int)(frame.width * (double)coverage->columns),
        height = (int)(frame.height * (double)coverage->rows);
    cairo_surface_t *masks[COVER_NOTHING];
    for (CoverageState cover = 0; cover < COVER_NOTHING; cover++)
        masks[cover] = cairo_image_surface_create(CAIRO_FORMAT_A8, MAX(width, 1), MAX(height, 1));
    gsize stride = cairo_image_surface_get_stride(masks[0]);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            CoverageState cover = coverage_at(coverage, (gsize)((y + 0.5) / frame.height),
                                              (gsize)((x + 0.5) / frame.width));
            gboolean faint = cover == COVER_NEVER
                                 ? (x + y) % 5 == 0
                                 : cover == COVER_SEVERAL && x % 3 == 0 && y % 3 == 0;
            if (cover != COVER_NOTHING)
                cairo_image_surface_get_data(masks[cover])[y * stride + x] = faint ? 70 : 255;
        }
    for (CoverageState cover = 0; cover < COVER_NOTHING; cover++) {
        cairo_surface_mark_dirty(masks[cover]);
        palette_use(cr, looks[cover].color, looks[cover].opacity);
        cairo_mask_surface(cr, masks[cover], 0, 0);
        cairo_surface_destroy(masks[cover]);
    }
}

static void trace_tiles(cairo_t *cr, const Coverage *coverage, Frame frame)
{
    const Tiling *tiling = &coverage->tiling;
    guint64 rows, columns;
    tiling_reach(tiling, coverage->shape, coverage->launch.grid, &rows, &columns);
    rows = MIN(rows, coverage->rows);
    columns = MIN(columns, coverage->columns);
    gboolean across = tiling->layout != LAYOUT_ROWS && tiling->layout != LAYOUT_ONE_BLOCK;
    gboolean down = tiling->layout != LAYOUT_COLUMNS && tiling->layout != LAYOUT_ONE_BLOCK;
    cairo_rectangle(cr, 0.5, 0.5, round((double)columns * frame.width),
                    round((double)rows * frame.height));
    for (guint64 column = 0;
         across && tiling->columns * frame.width >= LEAST_BLOCK_PIXELS && column < columns;
         column += tiling->columns) {
        cairo_move_to(cr, round((double)column * frame.width) + 0.5, 0);
        cairo_rel_line_to(cr, 0, (double)rows * frame.height);
    }
    for (guint64 row = 0; down && tiling->rows * frame.height >= LEAST_BLOCK_PIXELS && row < rows;
         row += tiling->rows) {
        cairo_move_to(cr, 0, round((double)row * frame.height) + 0.5);
        cairo_rel_line_to(cr, (double)columns * frame.width, 0);
    }
}

/* A block that is a run of entries starts anywhere in a row. */
static void trace_runs(cairo_t *cr, const Coverage *coverage, Frame frame)
{
    guint64 n = coverage->shape.n, run = coverage->tiling.columns;
    for (guint64 block = 1;
         frame.height >= 2 && block <= coverage->launch.grid.x && block * run / n < coverage->rows;
         block++) {
        guint64 row = block * run / n, column = block * run % n;
        double y = round((double)row * frame.height) + 0.5,
               x = round((double)column * frame.width) + 0.5;
        cairo_move_to(cr, (double)n * frame.width, y);
        cairo_line_to(cr, x, y);
        if (column > 0) {
            cairo_rel_line_to(cr, 0, frame.height);
            cairo_rel_line_to(cr, -x, 0);
        }
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const CoverageView *self = data;
    const Coverage *coverage = self->coverage;
    if (!coverage || MIN(width, height) <= 2 * MARGIN)
        return;
    Frame frame = frame_of(self);
    cairo_translate(cr, frame.left, frame.top);
    gboolean has_room = frame.width == frame.height && frame.width >= LEAST_MARKED_CELL;
    (has_room ? draw_cells : draw_pixels)(cr, coverage, frame);

    (coverage->tiling.layout == LAYOUT_ENTRIES ? trace_runs : trace_tiles)(cr, coverage, frame);
    palette_use(cr, COLOR_ACCENT, has_room ? 1 : 0.6);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_set_line_width(cr, 2);
    palette_use(cr, COLOR_TEXT, 0.85);
    cairo_rectangle(cr, 0, 0, round((double)coverage->shape.n * frame.width),
                    round((double)coverage->shape.m * frame.height));
    cairo_stroke(cr);
    if (self->has_cursor) {
        palette_use(cr, COLOR_ACCENT, 1);
        cairo_rectangle(cr, (double)self->column * frame.width - 1,
                        (double)self->row * frame.height - 1, frame.width + 2, frame.height + 2);
        cairo_stroke(cr);
    }
}

static void update(CoverageView *self)
{
    g_autofree char *text =
        self->has_cursor ? coverage_describe(self->coverage, self->row, self->column) : NULL;
    if (!text)
        text = self->coverage ? coverage_summary(self->coverage) : g_strdup("");
    gtk_label_set_text(self->caption, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->picture),
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
    gtk_widget_queue_draw(self->picture);
}

static void on_leave(CoverageView *self)
{
    self->has_cursor = FALSE;
    update(self);
}

void coverage_view_show(CoverageView *self, const Coverage *coverage)
{
    self->coverage = coverage;
    self->row = self->column = 0;
    on_leave(self);
}

static void on_motion(CoverageView *self, double x, double y)
{
    /* GTK repeats the last motion after each layout, which would undo the arrow keys. */
    if (!self->coverage || (x == self->pointer_x && y == self->pointer_y))
        return;
    self->pointer_x = x;
    self->pointer_y = y;
    Frame frame = frame_of(self);
    double row = (y - frame.top) / frame.height, column = (x - frame.left) / frame.width;
    self->has_cursor = row >= 0 && column >= 0 && row < (double)self->coverage->rows &&
                       column < (double)self->coverage->columns;
    self->has_cursor =
        self->has_cursor && coverage_at(self->coverage, (gsize)row, (gsize)column) != COVER_NOTHING;
    self->row = self->has_cursor ? (gsize)row : 0;
    self->column = self->has_cursor ? (gsize)column : 0;
    update(self);
}

/* With Ctrl the arrows move a block at a time. */
static gboolean on_key(CoverageView *self, guint key, guint code, GdkModifierType modifiers)
{
    gint64 down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    gint64 across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    if (!self->coverage || (!down && !across))
        return FALSE;
    if (modifiers & GDK_CONTROL_MASK) {
        down *= self->coverage->tiling.rows;
        across *= self->coverage->tiling.columns;
    }
    if (self->has_cursor) {
        self->row = CLAMP((gint64)self->row + down, 0, (gint64)self->coverage->rows - 1);
        self->column = CLAMP((gint64)self->column + across, 0, (gint64)self->coverage->columns - 1);
    }
    self->has_cursor = TRUE;
    update(self);
    return TRUE;
}

static void draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer cover)
{
    draw_cell(cr, GPOINTER_TO_INT(cover), 0, 0, SWATCH);
}

static void fill_legend(GtkBox *legend)
{
    for (CoverageState cover = 0; cover < COVER_NOTHING; cover++) {
        GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH,
                                         "content-height", SWATCH, "valign", GTK_ALIGN_CENTER,
                                         "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch,
                                       GINT_TO_POINTER(cover), NULL);
        palette_watch(swatch);
        GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
        gtk_box_append(GTK_BOX(row), swatch);
        gtk_box_append(GTK_BOX(row), gtk_label_new(_(looks[cover].name)));
        gtk_box_append(legend, row);
    }
}

static void on_pressed(CoverageView *self)
{
    gtk_widget_grab_focus(self->picture);
}

static void coverage_view_class_init(CoverageViewClass *klass)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget, RESOURCE_PREFIX
                                                "/ui/matrices/kernel/coverage-view.ui");
    gtk_widget_class_bind_template_child(widget, CoverageView, picture);
    gtk_widget_class_bind_template_child(widget, CoverageView, legend);
    gtk_widget_class_bind_template_child(widget, CoverageView, caption);
    gtk_widget_class_bind_template_callback(widget, on_motion);
    gtk_widget_class_bind_template_callback(widget, on_leave);
    gtk_widget_class_bind_template_callback(widget, on_key);
    gtk_widget_class_bind_template_callback(widget, on_pressed);
}

static void coverage_view_init(CoverageView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->picture), draw, self, NULL);
    palette_watch(self->picture);
    fill_legend(self->legend);
}
