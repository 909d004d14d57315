/* The size of a seeded sweep that takes minutes when run whole. */
#pragma once

#include <glib.h>

/* `quick` cases as a rule, and `whole` under -m slow. LOCKSTEP_TEST_SLOW_PERCENT then asks for the
 * first part only, as CI does. */
static inline guint64 slow_case_count(guint64 quick, guint64 whole)
{
    const char *percent = g_getenv("LOCKSTEP_TEST_SLOW_PERCENT");
    guint64 share = percent ? whole * g_ascii_strtoull(percent, NULL, 10) / 100 : whole;
    return g_test_slow() ? MAX(quick, share) : quick;
}
