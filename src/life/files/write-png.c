/* A picture of the board, black on white. */
#include "life/files/writer.h"

#include "base/errors.h"

#include <png.h>

/* A smaller board is enlarged by a whole factor, to come as near to this as it can. */
#define SMALLEST_SIDE 512

typedef struct {
    GOutputStream *stream;
    GError *error;
} Sink;

static void on_png_error(png_structp png, const char *message)
{
    Sink *sink = png_get_error_ptr(png);
    if (!sink->error)
        fail(&sink->error, LOCKSTEP_ERROR_INPUT, "%s", message);
    png_longjmp(png, 1);
}

static void on_png_data(png_structp png, png_bytep data, size_t length)
{
    Sink *sink = png_get_io_ptr(png);
    if (!g_output_stream_write_all(sink->stream, data, length, NULL, NULL, &sink->error))
        png_longjmp(png, 1);
}

static void write_rows(png_structp png, png_infop info, const LifeWriting *writing, Sink *sink)
{
    const LifeBoard *board = writing->board;
    int width = board->grid.width, height = board->grid.height;
    int scale = MAX(SMALLEST_SIDE / MAX(width, height), 1);
    png_set_write_fn(png, sink, on_png_data, NULL);
    png_set_user_limits(png, LIFE_MAX_SIDE, LIFE_MAX_SIDE);
    png_set_IHDR(png, info, width * scale, height * scale, 1, PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_packswap(png);
    png_set_invert_mono(png);
    for (int y = 0; y < height * scale; y++) {
        guint8 enlarged[SMALLEST_SIDE / 8] = {0};
        for (int x = 0; scale > 1 && x < width * scale; x++)
            enlarged[x / 8] |= life_board_get(board, x / scale, y / scale) << x % 8;
        png_write_row(png, scale > 1 ? enlarged : (png_const_bytep)life_board_row(board, y));
        if (!progress_step(writing->progress, (double)y / (height * scale), &sink->error))
            return;
    }
    png_write_end(png, NULL);
}

gboolean life_write_png(GOutputStream *stream, gconstpointer writing, GError **error)
{
    /* On the heap, so that it is still valid after libpng's longjmp. */
    g_autofree Sink *sink = g_new0(Sink, 1);
    sink->stream = stream;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, sink, on_png_error, NULL);
    png_infop info = png_create_info_struct(png);
    if (!setjmp(png_jmpbuf(png)))
        write_rows(png, info, writing, sink);
    png_destroy_write_struct(&png, &info);
    if (sink->error)
        g_propagate_error(error, sink->error);
    return sink->error == NULL;
}
