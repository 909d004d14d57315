/* Findings' names, the order and repeats of a list, and how findings read in a report. */
#include "check/finding-report.h"

static Finding race_at(const char *file, guint line, FindingSeverity severity)
{
    return (Finding){
        .kind = FINDING_RACE,
        .severity = severity,
        .title = g_strdup("two threads race"),
        .file = g_strdup(file),
        .line = line,
    };
}

static void test_every_kind_has_a_name_of_its_own(void)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        g_assert_nonnull(finding_kind_name(kind));
        g_assert_true(g_hash_table_add(names, (gpointer)finding_kind_name(kind)));
    }
}

static void test_order_and_repeats(void)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_assert_true(findings_add(findings, race_at("a.cu", 4, SEVERITY_NOTE)));
    g_assert_true(findings_add(findings, race_at("a.cu", 3, SEVERITY_WARNING)));
    g_assert_null(findings_first_fault(findings));
    g_assert_true(findings_add(findings, race_at("a.cu", 1, SEVERITY_FAULT)));
    g_assert_true(findings_add(findings, race_at("a.cu", 2, SEVERITY_FAULT)));
    g_assert_false(findings_add(findings, race_at("a.cu", 1, SEVERITY_FAULT)));
    g_assert_false(findings_add(findings, race_at("a.cu", 2, SEVERITY_WARNING)));
    g_assert_cmpuint(findings->len, ==, 4);
    for (guint i = 0; i < findings->len; i++)
        g_assert_cmpuint(((const Finding *)findings->pdata[i])->line, ==, i + 1);
    g_assert_cmpuint(findings_first_fault(findings)->line, ==, 1);

    g_assert_true(findings_add(findings, race_at("b.cu", 1, SEVERITY_FAULT)));
    g_assert_false(findings_have(findings, FINDING_NAN));
    findings_remove(findings, FINDING_RACE);
    g_assert_cmpuint(findings->len, ==, 0);
}

static char *render(const GPtrArray *findings, guint source_count, ReportForm form)
{
    static const FindingSource sources[] = {
        {.name = "a.cu", .text = "first\r\n  x = 1;\r\n"},
        {.name = "b.h", .text = "y = x;"},
    };
    g_autoptr(Report) report = report_new("Title", "Wrong.");
    report_findings(report_body(report), findings, sources, source_count);
    return report_render(report, form);
}

static void test_report(void)
{
    g_autoptr(GPtrArray) findings = findings_new();
    Finding race = race_at("a.cu", 2, SEVERITY_FAULT);
    race.fix = g_strdup("Wait.");
    finding_add_place(&race, "b.h", 1, "the other reads it here");
    findings_add(findings, race);

    g_autofree char *text = render(findings, 1, REPORT_TEXT);
    g_assert_cmpstr(text, ==,
                    "Wrong.\n\nFault. Line 2: two threads race.\n"
                    "  b.h, line 1: the other reads it here\n  Likely fix: Wait.\n");
    g_autofree char *markdown = render(findings, 2, REPORT_MARKDOWN);
    g_assert_nonnull(strstr(markdown, "a.cu, line 2: two threads race.**\n\n```cuda\nx = 1;\n```"));
    g_assert_nonnull(strstr(markdown, "reads it here\n\n```cuda\ny = x;\n```"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/finding/names", test_every_kind_has_a_name_of_its_own);
    g_test_add_func("/finding/order-and-repeats", test_order_and_repeats);
    g_test_add_func("/finding/report", test_report);
    return g_test_run();
}
