/* The table of example programs. */
#include "program/editing/examples.h"

#include "base/text.h"

#include <glib/gi18n.h>

const ProgramExample program_examples[] = {
    {
        .file = "add.cu",
        .title = N_("Adding Two Vectors"),
        .lesson = N_("This example adds two vectors. Run it as it is, or paste or open a program "
                     "of your own."),
    },
    {
        .file = "past-the-end.cu",
        .title = N_("It Passes Its Test, and Is Wrong"),
        .lesson = N_("This program prints the right answer, and still has a fault. Run it to see "
                     "where."),
        .slip = "    squares[i] = i * i;\n",
        .cure = "    if (i < count)\n        squares[i] = i * i;\n",
        .why = N_("Four blocks of 256 are 1,024 threads, for 1,000 values. The last 24 threads "
                  "must do nothing."),
    },
    {
        .file = "all-zeros.cu",
        .title = N_("The Result Is All Zeros"),
        .lesson = N_("This program’s kernel seems to do nothing, and CUDA says nothing about it. "
                     "Run it to see why."),
        .slip = "    dim3 block(SIDE, SIDE);\n",
        .cure = "    dim3 block(16, 16);\n",
        .why = N_("A block holds at most 1,024 threads, so a 64×64 table takes a grid of smaller "
                  "blocks."),
    },
    {
        .file = "heat.cu",
        .title = N_("Heat Spreading Through a Plate"),
        .lesson = N_("Each launch is one step in time. Run it, then open Data and drag the slider "
                     "to watch the heat spread."),
        .arguments = "200",
    },
    {
        .file = "life.cu",
        .title = N_("The Game of Life, as Homework"),
        .lesson = N_("Each launch is one generation, and the argument says how many. Run it, then "
                     "open Data to see the board after any of them."),
        .arguments = "100",
    },
    {0},
};

const char *program_example_text(const ProgramExample *example)
{
    g_autofree char *path = g_strconcat("data/examples/programs/", example->file, NULL);
    return text_from_resource(path);
}

char *program_example_cured_text(const ProgramExample *example)
{
    GString *text = g_string_new(program_example_text(example));
    if (example->slip)
        g_string_replace(text, example->slip, example->cure, 1);
    return g_string_free(text, FALSE);
}

const ProgramExample *program_example_with_text(const char *text, gboolean *is_cured)
{
    for (const ProgramExample *example = program_examples; example->file; example++) {
        g_autofree char *cured = program_example_cured_text(example);
        gboolean is_as_it_comes = g_str_equal(text, program_example_text(example));
        if (!is_as_it_comes && !g_str_equal(text, cured))
            continue;
        if (is_cured)
            *is_cured = !is_as_it_comes;
        return example;
    }
    return NULL;
}
