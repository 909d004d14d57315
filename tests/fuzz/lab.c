/* Any lab file. What is read must be written, and read again the same. */
#include "lab/fields.h"
#include "lab/lab-file.h"
#include "targets.h"

char *fuzz_lab(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lab) lab = lab_file_parse(input, FUZZ_SOURCE, NULL, &error);
    if (!lab)
        return fuzz_refusal(error);

    g_autoptr(GBytes) written = lab_file_format(lab, &error);
    g_assert_no_error(error);
    g_autoptr(Lab) again = lab_file_parse(written, FUZZ_SOURCE, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(GBytes) rewritten = lab_file_format(again, &error);
    g_assert_no_error(error);
    g_assert_true(g_bytes_equal(written, rewritten));
    g_assert_true(lab_same_board(lab, again));
    guint texts = 0;
    for (const Field *field = lab_fields; field->key; field++)
        texts += field_get_text(field, lab) != NULL;
    return g_strdup_printf("%u texts", texts);
}
