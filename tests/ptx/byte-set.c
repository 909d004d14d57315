/* A set of bytes answers as an array of flags does. */
#include "device/ptx/byte-set.h"
#include "ptx/ptx-tests.h"

#include <string.h>

#define SIZE 100003

static guint64 find_flag(const guint8 *flags, guint64 start, guint64 count, guint8 wanted)
{
    const guint8 *found = memchr(flags + start, wanted, MIN(count, SIZE - start));
    return found ? (guint64)(found - flags) : BYTE_SET_NONE;
}

static void test_random_ranges(void)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(15);
    g_autoptr(ByteSet) set = byte_set_new(SIZE);
    g_autofree guint8 *flags = g_malloc0(SIZE);
    for (guint round = 0; round < 2000; round++) {
        guint64 start = g_rand_int_range(dice, 0, SIZE);
        guint64 count = g_rand_int_range(dice, 0, 1 << g_rand_int_range(dice, 1, 17));
        guint64 within = MIN(count, SIZE - start), held = 0;
        for (guint64 i = 0; i < within; i++)
            held += flags[start + i];
        g_assert_cmpuint(byte_set_count(set, start, count), ==, held);
        g_assert_cmpuint(byte_set_find(set, start, count), ==, find_flag(flags, start, count, 1));
        g_assert_cmpuint(byte_set_find_missing(set, start, count), ==,
                         find_flag(flags, start, count, 0));

        g_autoptr(ByteSet) range = byte_set_new(SIZE);
        byte_set_add(range, start, count);
        g_assert_cmpuint(byte_set_find_common(set, range), ==, find_flag(flags, start, count, 1));
        gboolean adds = g_rand_boolean(dice);
        if (adds)
            byte_set_add_all(set, range);
        else
            byte_set_remove(set, start, count);
        memset(flags + start, adds, within);
    }
}

void add_byte_set_tests(void)
{
    g_test_add_func("/byte-set/random-ranges", test_random_ranges);
}
