/* Two outputs to compare, with a form feed between them, or one to compare with itself. The first
 * is also read as a list to sum. */
#include "precision/compare/compare.h"
#include "precision/sum/sum-source.h"
#include "targets.h"

static void check_sum(GBytes *list)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) table = sum_read(list, FUZZ_SOURCE, notes, NULL, &error);
    fuzz_check_notes(notes);
    if (table)
        g_assert_cmpuint(table_count(table), >, 0);
    else
        g_free(fuzz_refusal(error));
}

static void check_report(const CompareReport *report)
{
    g_autofree char *place = compare_place(report, report->worst);
    fuzz_check_message(place);
    fuzz_check_message(report->sentence);
    fuzz_check_message(report->threshold);
    if (report->verdict != VERDICT_IDENTICAL)
        fuzz_check_message(report->explanation);
    fuzz_check_notes(report->notes);
    for (guint i = 0; i < report->structures->len; i++)
        fuzz_check_message(g_array_index(report->structures, Structure, i).text);
}

char *fuzz_log(GBytes *input)
{
    g_autofree char *text = fuzz_text(input);
    const char *other = fuzz_split(text, '\f');
    g_autoptr(GBytes) first = g_bytes_new(text, strlen(text));
    g_autoptr(GBytes) second = other ? g_bytes_new(other, strlen(other)) : g_bytes_ref(first);
    check_sum(first);

    g_autoptr(GError) error = NULL;
    g_autoptr(CompareReport) report =
        compare_run(&(CompareRequest){{first, second}, {"first", "second"}}, NULL, &error);
    if (!report)
        return fuzz_refusal(error);
    g_assert_no_error(error);
    check_report(report);
    if (!other)
        g_assert_cmpint(report->verdict, ==, VERDICT_IDENTICAL);
    return g_strdup(report->sentence);
}
