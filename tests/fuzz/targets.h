/* One function for each parser. It takes any bytes, asserts what must hold for all input, and says
 * what came of them: a few words on what was read, or the refusal. */
#pragma once

#include <glib.h>

/* What messages call the input. */
#define FUZZ_SOURCE "input"

typedef char *(*FuzzTarget)(GBytes *input);

char *fuzz_matrix(GBytes *input);
char *fuzz_board(GBytes *input);
char *fuzz_expression(GBytes *input);
char *fuzz_log(GBytes *input);
char *fuzz_kernel(GBytes *input);
char *fuzz_lab(GBytes *input);
char *fuzz_ptx(GBytes *input);

/* The input up to its first NUL. It need not be UTF-8. */
char *fuzz_text(GBytes *input);

/* Cuts `text` at the first `mark` and returns what followed, or NULL if there is none. */
char *fuzz_split(char *text, char mark);

/* Assert that the window could show them. */
void fuzz_check_message(const char *message);
void fuzz_check_notes(const GPtrArray *notes);

/* Checks the error, and returns its message as the outcome. */
char *fuzz_refusal(const GError *error);

/* A path of this process's own for a round trip. Remove the file afterwards. */
char *fuzz_scratch_path(const char *extension);
