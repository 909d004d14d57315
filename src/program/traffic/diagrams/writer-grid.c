/* A buffer as a grid of cells, tinted by the block that wrote each. In a large one, a cell stands
 * for many entries, and is hatched if even one of them was left unwritten. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"
#include "device/ptx/traffic/writers.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_CELLS_ALONG 64
#define LEAST_CELL 5.5   /* pixels */
#define TALLEST_CELL 2.2 /* lines of text */
#define SMALL_PATCH 600  /* square pixels: a gap that is smaller gets an outline */
#define NO_BLOCK G_MAXUINT32
#define MIXED_BLOCKS (G_MAXUINT32 - 1)

typedef struct {
    guint first, last; /* entries: its corners */
    guint count, unwritten;
    guint32 block;
    gboolean has_several_writers;
} Cell;

typedef struct {
    const Subject *subject;
    const WriterMap *map;
    guint first, end;    /* the entries shown */
    guint row_length;    /* in entries */
    guint across, down;  /* entries in a cell */
    guint columns, rows; /* of cells */
    gboolean is_wrapped; /* its rows mean nothing to the program */
    Box box;
    Cell *cells;
} Grid;

static guint32 count_threads(const WriterMap *map)
{
    return (guint32)dim3_volume(map->launch->block);
}

static guint32 writer_in(guint32 entry)
{
    return (entry & ~PTX_SEVERAL_WRITERS) - 1;
}

/* How far apart threads of a block write if they are one apart in x or in y, whichever is more. */
static guint find_row_length(const WriterMap *map)
{
    Dim3 block = map->launch->block;
    if (block.y == 1 || block.x == 1)
        return 0;
    const guint32 threads[] = {block.x + 1, block.x + 2 % block.x, 1};
    gint64 places[] = {-1, -1, -1};
    guint32 base = NO_BLOCK;
    for (guint i = 0; i < map->count; i++) {
        guint32 writer = writer_in(map->entries[i]);
        if (map->entries[i] && base == NO_BLOCK)
            base = writer - writer % count_threads(map);
        for (guint j = 0; map->entries[i] && j < G_N_ELEMENTS(threads); j++)
            if (places[j] < 0 && writer == base + threads[j])
                places[j] = i;
    }
    gint64 length = MAX(places[1] < 0 ? 0 : ABS(places[1] - places[0]),
                        places[2] < 0 ? 0 : ABS(places[2] - places[0]));
    return places[0] >= 0 && length >= 8 && length <= map->count / 2 ? (guint)length : 0;
}

static guint power_of_two_from(double least)
{
    guint power = 1;
    while (power < least)
        power *= 2;
    return power;
}

static void shape_grid(Grid *grid, Box room, double widest_label)
{
    guint count = grid->end - grid->first;
    double most_columns = CLAMP(floor(room.width / LEAST_CELL), 1, MOST_CELLS_ALONG);
    double most_rows = CLAMP(floor(room.height / LEAST_CELL), 1, MOST_CELLS_ALONG);
    if (!grid->is_wrapped) {
        double rows = (double)divide_up(count, grid->row_length);
        grid->across = power_of_two_from(grid->row_length / most_columns);
        grid->down = power_of_two_from(rows / most_rows);
    } else if (count <= WRITERS_IN_A_STRETCH) {
        grid->row_length = MIN(count, room.width / 16 >= widest_label ? 16 : 8);
        grid->across = grid->down = 1;
    } else {
        guint columns = count <= 512 || most_columns < MOST_CELLS_ALONG ? 32 : MOST_CELLS_ALONG;
        grid->across = power_of_two_from(count / (columns * MIN(most_rows, 32)));
        grid->down = 1;
        grid->row_length = columns * grid->across;
    }
    grid->columns = (guint)divide_up(grid->row_length, grid->across);
    grid->rows = (guint)divide_up(divide_up(count, grid->row_length), grid->down);
}

static void fill_cells(Grid *grid)
{
    grid->cells = g_new0(Cell, (gsize)grid->rows * grid->columns);
    for (guint i = grid->first; i < grid->end; i++) {
        guint row = (i - grid->first) / grid->row_length,
              column = (i - grid->first) % grid->row_length;
        Cell *cell = &grid->cells[row / grid->down * grid->columns + column / grid->across];
        guint32 entry = grid->map->entries[i], block = writer_in(entry) / count_threads(grid->map);
        if (cell->count++ == 0)
            *cell = (Cell){.first = i, .count = 1, .block = NO_BLOCK};
        cell->last = i;
        cell->unwritten += entry == 0;
        cell->has_several_writers |= (entry & PTX_SEVERAL_WRITERS) != 0;
        if (entry)
            cell->block = cell->block == NO_BLOCK || cell->block == block ? block : MIXED_BLOCKS;
    }
}

static Box box_of_cell(const Grid *grid, guint number)
{
    double width = grid->box.width / grid->columns, height = grid->box.height / grid->rows;
    guint row = number / grid->columns, column = number % grid->columns;
    return (Box){grid->box.x + column * width, grid->box.y + row * height, width, height};
}

static char *word_block(const Grid *grid, guint32 block)
{
    Dim3 size = grid->map->launch->grid;
    return traffic_word_index(traffic_index_of(block, size), size);
}

static char *word_thread(const Grid *grid, guint32 entry)
{
    Dim3 size = grid->map->launch->block;
    return traffic_word_index(traffic_index_of(writer_in(entry) % count_threads(grid->map), size),
                              size);
}

static char *word_writers(const Grid *grid, const Cell *cell)
{
    gboolean is_whole = !grid->map->launch->blocks;
    if (cell->unwritten == cell->count)
        return g_strdup(is_whole ? _("not written") : _("not written by the blocks counted"));
    if (cell->unwritten && is_whole)
        return g_strdup_printf(_("%u of %u not written"), cell->unwritten, cell->count);
    if (cell->unwritten)
        return g_strdup(_("partly written by the blocks counted"));
    if (cell->block == MIXED_BLOCKS)
        return g_strdup(_("written by several blocks"));
    g_autofree char *block = word_block(grid, cell->block);
    g_autofree char *thread = word_thread(grid, grid->map->entries[cell->first]);
    if (cell->count > 1)
        return g_strdup_printf(cell->has_several_writers
                                   ? _("written by block %s, some by several threads")
                                   : _("written by block %s"),
                               block);
    return g_strdup_printf(cell->has_several_writers
                               ? _("written by several threads, such as thread %s of block %s")
                               : _("written by thread %s of block %s"),
                           thread, block);
}

static char *word_cell(const Grid *grid, const Cell *cell)
{
    g_autofree char *first = traffic_word_element(grid->subject, cell->first);
    g_autofree char *last = traffic_word_element(grid->subject, cell->last);
    g_autofree char *writers = word_writers(grid, cell);
    if (cell->count == 1)
        return g_strdup_printf(C_("entry", "%s: %s"), first, writers);
    /* Translators: two entries such as "out[0]", and words such as "written by block 3". */
    return g_strdup_printf(grid->down > 1 ? _("The rectangle from %s to %s: %s")
                                          : _("%s to %s: %s"),
                           first, last, writers);
}

/* Blocks that touch in a row or in a column get different tints. */
static Shape style_of(const Grid *grid, const Cell *cell)
{
    static const Ink tints[] = {INK_ACCENT, INK_GOOD, INK_EXTRA, INK_CAUTION};
    if (cell->block == NO_BLOCK)
        return (Shape){.ink = INK_BAD, .fill = grid->map->launch->blocks ? 0 : 0.08};
    if (cell->block == MIXED_BLOCKS)
        return (Shape){.ink = INK_DIM, .fill = 0.35};
    Dim3 index = traffic_index_of(cell->block, grid->map->launch->grid);
    guint tint = (index.x + 2 * index.y + index.z) % G_N_ELEMENTS(tints);
    return (Shape){.ink = tints[tint], .fill = tint % 2 ? 0.2 : 0.34};
}

/* Only where every block was counted is it known that nobody wrote. */
static gboolean is_hatched(const Grid *grid, const Cell *cell)
{
    return cell->unwritten > 0 && !grid->map->launch->blocks;
}

static gboolean look_alike(const Grid *grid, const Cell *one, const Cell *other)
{
    if (!one->count || !other->count)
        return one->count == other->count;
    return one->block == other->block && is_hatched(grid, one) == is_hatched(grid, other);
}

/* The cells from this one on that look as it does: to the right, and then in whole rows below. */
static Box take_patch(const Grid *grid, guint number, guint8 *taken)
{
    const Cell *cell = &grid->cells[number];
    guint width = 1, height = 1;
    while ((number + width) % grid->columns && !taken[number + width] &&
           look_alike(grid, cell, cell + width))
        width++;
    for (gboolean goes_on = TRUE; goes_on && number / grid->columns + height < grid->rows;) {
        for (guint i = 0; i < width; i++)
            goes_on &= look_alike(grid, cell, &cell[height * grid->columns + i]);
        height += goes_on;
    }
    for (guint row = 0; row < height; row++)
        memset(taken + number + (gsize)row * grid->columns, TRUE, width);
    Box box = box_of_cell(grid, number);
    return (Box){box.x, box.y, width * box.width, height * box.height};
}

static void draw_patches(Figure *figure, const Grid *grid, gboolean names_blocks)
{
    g_autofree guint8 *taken = g_new0(guint8, (gsize)grid->rows * grid->columns);
    for (guint number = 0; number < grid->rows * grid->columns; number++) {
        const Cell *cell = &grid->cells[number];
        if (taken[number] || cell->count == 0)
            continue;
        Shape patch = style_of(grid, cell);
        patch.box = take_patch(grid, number, taken);
        patch.stroke = cell->block == NO_BLOCK ? 0 : 0.7;
        figure_add(figure, patch);
        if (is_hatched(grid, cell))
            figure_add(
                figure,
                (Shape){.box = patch.box,
                        .ink = INK_BAD,
                        .is_hatched = TRUE,
                        .stroke = patch.box.width * patch.box.height < SMALL_PATCH ? 1.4 : 0});
        if (!names_blocks || cell->block >= MIXED_BLOCKS)
            continue;
        g_autofree char *block = word_block(grid, cell->block);
        g_autofree char *name = g_strdup_printf(_("block %s"), block);
        if (!figure_label_within(figure, name, FONT_SMALL, INK_TEXT, patch.box))
            figure_label_within(figure, block, FONT_SMALL, INK_TEXT, patch.box);
    }
}

static void draw_cells(Figure *figure, const Grid *grid, gboolean names_threads)
{
    for (guint number = 0; number < grid->rows * grid->columns; number++) {
        const Cell *cell = &grid->cells[number];
        Box box = box_of_cell(grid, number);
        if (cell->count == 0)
            continue;
        g_autofree char *thread = names_threads && !cell->unwritten
                                      ? word_thread(grid, grid->map->entries[cell->first])
                                      : NULL;
        if (names_threads)
            figure_add(figure, (Shape){.box = box, .ink = INK_DIM, .stroke = 0.4});
        if (thread)
            figure_label_within(figure, thread, FONT_SMALL, INK_TEXT, box);
        if (cell->has_several_writers)
            figure_add(figure, (Shape){.box = {box.x + 1.2, box.y + 1.2, 3.5, 3.5},
                                       .ink = INK_TEXT,
                                       .fill = 1,
                                       .radius = 1.75});
        figure_add_spot(
            figure, (Spot){.box = box,
                           .words = word_cell(grid, cell),
                           .detail = names_threads ? 0 : cell->first / WRITERS_IN_A_STRETCH + 1});
    }
    if (grid->map->launch->blocks && !names_threads)
        figure_add(figure, (Shape){.box = grid->box, .ink = INK_DIM, .stroke = 0.7});
}

static void label_rows(Figure *figure, const Grid *grid)
{
    guint step = power_of_two_from(1.1 * figure->em / box_of_cell(grid, 0).height);
    for (guint row = 0; row < grid->rows; row += step) {
        Box box = box_of_cell(grid, row * grid->columns);
        g_autofree char *index =
            g_strdup_printf("[%u]", grid->cells[(gsize)row * grid->columns].first);
        figure_label(figure, index, FONT_SMALL, INK_DIM, box.x - 4, box.y + box.height / 2, 1);
    }
}

static char *word_story(const Subject *subject, const WriterMap *map)
{
    guint unwritten = 0, first = 0;
    for (guint i = map->count; i-- > 0;) {
        unwritten += map->entries[i] == 0;
        first = map->entries[i] == 0 ? i : first;
    }
    g_autofree char *all = text_count(map->count), *some = text_count(unwritten);
    g_autofree char *element = traffic_word_element(subject, first);
    g_autofree char *blocks = text_count(dim3_volume(map->launch->grid));
    g_autofree char *counted = text_count(traffic_count_blocks(map->launch));
    g_autofree char *story =
        map->launch->blocks
            ? g_strdup_printf(
                  _("Only %s of the %s blocks were counted. The others may have written "
                    "what is blank here."),
                  counted, blocks)
        : unwritten == 0
            ? g_strdup(_("This launch wrote every entry."))
            : g_strdup_printf(
                  ngettext(
                      "No thread of this launch wrote %s of the %s entries: %s. Hatching shows "
                      "where.",
                      "No thread of this launch wrote %s of the %s entries, beginning with %s. "
                      "Hatching shows where.",
                      unwritten),
                  some, all, element);
    if (map->count >= divide_up(subject->array_bytes, map->entry_bytes))
        return g_steal_pointer(&story);
    /* Translators: a number, and a sentence or two. */
    return g_strdup_printf(_("Only the first %s entries are looked at here. %s"), all, story);
}

static char *word_key(const WriterMap *map, gboolean names_threads)
{
    gboolean has_several = FALSE;
    for (guint i = 0; i < map->count; i++)
        has_several |= (map->entries[i] & PTX_SEVERAL_WRITERS) != 0;
    g_autofree char *origin = word_origin(map->kernel, map->launch->number, map->entry_bytes);
    return g_strjoin(" ", origin,
                     names_threads ? _("Numbers are threads, and tints tell blocks apart.")
                                   : _("Tints tell blocks apart, and grey is a mix of them."),
                     has_several ? _("A dot marks what several threads wrote.") : NULL, NULL);
}

void draw_writers(Figure *figure, const Subject *subject, const WriterMap *map, guint stretch)
{
    Grid grid = {.subject = subject,
                 .map = map,
                 .first = stretch ? (stretch - 1) * WRITERS_IN_A_STRETCH : 0,
                 .end = stretch ? MIN(stretch * WRITERS_IN_A_STRETCH, map->count) : map->count};
    gboolean names_threads = grid.end - grid.first <= WRITERS_IN_A_STRETCH;
    grid.row_length = names_threads ? 0 : find_row_length(map);
    grid.is_wrapped = grid.row_length == 0;
    g_autofree char *story = word_story(subject, map), *key = word_key(map, names_threads);
    figure_say(figure, subject->name, FONT_TITLE, INK_TEXT);

    Box band = figure_take_band(figure, 8.5, 26, story, key);
    g_autofree char *last = g_strdup_printf("[%u]", grid.end - 1);
    g_autofree char *widest = word_thread(&grid, count_threads(map));
    double gutter = figure_measure(figure, last, FONT_SMALL) + 4;
    grid.box = (Box){band.x + gutter, band.y, band.width - gutter, band.height};
    shape_grid(&grid, grid.box, figure_measure(figure, widest, FONT_SMALL) + 4);
    grid.box.height = MIN(band.height, grid.rows * TALLEST_CELL * figure->em);
    grid.box.width = MIN(grid.box.width, grid.columns * 2 * TALLEST_CELL * figure->em);
    figure->height -= band.height - grid.box.height;

    fill_cells(&grid);
    draw_patches(figure, &grid, !names_threads);
    draw_cells(figure, &grid, names_threads);
    label_rows(figure, &grid);
    g_free(grid.cells);
    figure_say(figure, story, FONT_BODY, INK_TEXT);
    figure_say(figure, key, FONT_SMALL, INK_DIM);
}
