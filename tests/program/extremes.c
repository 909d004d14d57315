/* Which statements keep a largest or a smallest value, and so want an atomic. */
#include "program-tests.h"

#include "check/syntax/extremes.h"

/* "max *best m", or NULL. The statement is on lines 2 and 3. */
static char *describe(const char *statement)
{
    g_autofree char *text = g_strdup_printf("void f() {\n%s\n}", statement);
    g_autoptr(Syntax) syntax = syntax_new(text);
    Extreme found;
    if (!extreme_find(syntax, 2, 3, &found))
        return NULL;
    Span target = syntax_get_span(syntax, found.target.first, found.target.last);
    Span value = syntax_get_span(syntax, found.value.first, found.value.last);
    return g_strdup_printf("%s %.*s %.*s", found.is_largest ? "max" : "min", (int)target.length,
                           target.start, (int)value.length, value.start);
}

static void test_extremes(void)
{
    static const struct {
        const char *statement, *expected;
    } cases[] = {
        {"if (m > *best)\n*best = m;", "max *best m"},
        {"if (*best <= x[i]) {\n*best = x[i]; }", "max *best x[i]"},
        {"if (x[i] < low[0])\nlow[0] = x[i];", "min low[0] x[i]"},
        {"if (low >= m)\nlow = m;", "min low m"},
        {"*best =\nfmaxf(*best, f(a, b));", "max *best f(a, b)"},
        {"low[k] =\nmin(m, low[k]);", "min low[k] m"},
        {"if (s[t + k] > s[t])\ns[t] = s[t + k];", NULL},
        {"m = s[t + k];\ns[t] = max(s[t], m);", NULL},
        {"if (m > *best) {\n*best = m; *where = i; }", NULL},
        {"if (m > *best)\n*best = m; else n++;", NULL},
        {"if (m > *best && i < n)\n*best = m;", NULL},
        {"if (m > limit)\n*best = m;", NULL},
        {"*best =\nmax(*best, m) + 1;", NULL},
        {"if (m > *best)\n*best += m;", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *found = describe(cases[i].statement);
        g_test_message("%s", cases[i].statement);
        g_assert_cmpstr(found, ==, cases[i].expected);
    }
}

void add_extreme_tests(void)
{
    g_test_add_func("/syntax/extremes", test_extremes);
}
