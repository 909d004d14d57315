/* The journal's two ends, with no program between them, and the reading of mangled names. */
#include "device/journal/layout.h"
#include "device/journal/reader.h"
#include "device/journal/writer.h"
#include "runtime/signature.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const JournalRecord stop = {
    .kind = JOURNAL_STOP,
    .stop = {.launch = 7,
             .ending = PTX_ASSERTION_FAILED,
             .place.lines = {{.file = "a.cu", .line = 3}},
             .detail = "bad \xff byte"},
};
static const JournalRecord snapshot = {
    .kind = JOURNAL_SNAPSHOT,
    .snapshot = {.element.bytes = 1, .bytes = (const guint8 *)"a\0b", .size = 3},
};

static void test_round_trip(void)
{
    g_autoptr(JournalReader) reader = journal_reader_new(0, NULL);
    g_autoptr(JournalWriter) writer = journal_writer_new(journal_reader_get_fd(reader));
    g_assert_null(journal_reader_next(reader));
    journal_writer_add(writer, &stop);
    const JournalStop *read = &journal_reader_next(reader)->stop;
    g_assert_null(journal_reader_next(reader));
    journal_writer_add(writer, &snapshot);
    const JournalSnapshot *bytes = &journal_reader_next(reader)->snapshot;

    g_assert_cmpmem(bytes->bytes, bytes->size, "a\0b", 3);
    g_assert_cmpuint(read->launch, ==, 7);
    g_assert_cmpstr(read->place.lines[0].file, ==, "a.cu");
    g_assert_cmpstr(read->access.name, ==, "");
    g_assert_cmpstr(read->detail, ==, "bad ? byte");
}

static void test_full(void)
{
    g_autoptr(JournalReader) reader = journal_reader_new(0, NULL);
    g_autoptr(JournalWriter) writer = journal_writer_new(journal_reader_get_fd(reader));
    guint written = 0;
    for (; journal_writer_get_status(writer)->records_dropped == 0; written++)
        journal_writer_add(writer, &stop);
    while (journal_reader_next(reader))
        written--;
    g_assert_cmpuint(written, ==, 1);
    g_assert_false(journal_reader_is_damaged(reader));
}

static void assert_is_safe(const JournalRecord *record)
{
    g_assert_cmpuint(record->kind, <, JOURNAL_KINDS);
    JournalRecord copy = *record;
    const char **strings[JOURNAL_MOST_STRINGS];
    for (guint i = journal_record_find_strings(&copy, strings); i-- > 0;)
        g_assert_true(g_utf8_validate(*strings[i], -1, NULL));
    if (record->kind == JOURNAL_SNAPSHOT)
        g_free(g_memdup2(record->snapshot.bytes, record->snapshot.size));
}

static void test_scribbled(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gsize size = sizeof(JournalHead) + 3 * sizeof(JournalEntry);
    guint damaged = 0;
    for (int round = 0; round < 1000; round++) {
        g_autoptr(JournalReader) reader = journal_reader_new(0, NULL);
        int fd = journal_reader_get_fd(reader);
        g_autoptr(JournalWriter) writer = journal_writer_new(fd);
        for (int i = 0; i < 3; i++)
            journal_writer_add(writer, i == 1 ? &snapshot : &stop);
        guint8 *bytes = mmap(NULL, size, PROT_WRITE, MAP_SHARED, fd, 0);
        memset(bytes, g_rand_int_range(random, 1, 256), sizeof(JournalHead));
        for (int i = 0; i < 30; i++)
            bytes[g_rand_int_range(random, 0, size)] = g_rand_int(random) >> (i % 2 ? 28 : 24);
        munmap(bytes, size);

        journal_writer_add(writer, &stop);
        for (const JournalRecord *record; (record = journal_reader_next(reader));)
            assert_is_safe(record);
        damaged += journal_reader_is_damaged(reader);
        JournalStatus status = journal_reader_get_status(reader);
        g_assert_true(g_utf8_validate(status.kernel, -1, NULL));
    }
    g_assert_cmpuint(damaged, >, 0);
}

/* Any counts that are written over would be told to the user as facts. */
static void test_head_written_over(void)
{
    for (int byte = 0; byte < 256; byte += 85) {
        g_autoptr(JournalReader) reader = journal_reader_new(0, NULL);
        int fd = journal_reader_get_fd(reader);
        g_autoptr(JournalWriter) writer = journal_writer_new(fd);
        journal_writer_add(writer, &stop);
        journal_writer_get_status(writer)->launches = 1;
        g_assert_nonnull(journal_reader_next(reader));
        g_assert_cmpuint(journal_reader_get_status(reader).launches, ==, 1);

        void *head = mmap(NULL, sizeof(JournalHead), PROT_WRITE, MAP_SHARED, fd, 0);
        memset(head, byte, sizeof(JournalHead));
        munmap(head, sizeof(JournalHead));
        g_assert_true(journal_reader_is_damaged(reader));
        g_assert_cmpuint(journal_reader_get_status(reader).launches, ==, 0);
    }
}

/* Taken, so that no array comes to lie there, and yet out of reach. */
static void assert_is_guard(char *page)
{
    guint8 residence;
    g_assert_cmpint(mincore(page, 1, &residence), ==, 0);
    g_assert_cmpint(syscall(SYS_faccessat, AT_FDCWD, page, F_OK), ==, -1);
    g_assert_cmpint(errno, ==, EFAULT);
}

static void test_guards(void)
{
    g_autoptr(JournalReader) reader = journal_reader_new(0, NULL);
    g_autoptr(JournalWriter) writer = journal_writer_new(journal_reader_get_fd(reader));
    struct stat file;
    g_assert_cmpint(fstat(journal_reader_get_fd(reader), &file), ==, 0);
    char *start = (char *)journal_writer_get_status(writer) - offsetof(JournalHead, status);
    gsize page = (gsize)getpagesize();
    assert_is_guard(start - page);
    assert_is_guard(start + divide_up(file.st_size, page) * page);
}

static void test_names(void)
{
    const char *const cases[][2] = {
        {"plain", "plain"},
        {"_Z6reduceIfLi256EEvPKT_PS0_", "reduce<float, 256>"},
        {"_ZN3lab4stepEPFvvE", "lab::step"},
        {"__nv_static_19__dc44ef23_4_a_cu_mv__ZN30_GLOBAL__N__dc44ef23_4_a_cu_mv2anEPi", "an"},
        {"__nv_static_19__dc44ef23_4_a_cu_mv_total", "total"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = signature_name(cases[i][0]);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
    g_autofree char *local = signature_local_name("_ZZ3dotPfE4part");
    g_assert_cmpstr(local, ==, "part");
}

static void test_elements(void)
{
    /* f(const float *, int, uchar4 *, Pair<int, int> *, double (*)[8], float **, long long *) */
    g_autoptr(GArray) elements = signature_elements("_Z1fPKfiP6uchar4P4PairIiiEPA8_dPPfPx");
    const JournalElement unknown = {.kind = JOURNAL_ELEMENT_UNKNOWN, .bytes = 1};
    const JournalElement expected[] = {
        {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = 4},    unknown,
        {.kind = JOURNAL_ELEMENT_UNSIGNED, .bytes = 1}, unknown,
        {.kind = JOURNAL_ELEMENT_FLOAT, .bytes = 8},    unknown,
        {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = 8},
    };
    g_assert_cmpmem(elements->data, elements->len * sizeof unknown, expected, sizeof expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/journal/round-trip", test_round_trip);
    g_test_add_func("/journal/full", test_full);
    g_test_add_func("/journal/scribbled", test_scribbled);
    g_test_add_func("/journal/head-written-over", test_head_written_over);
    g_test_add_func("/journal/guards", test_guards);
    g_test_add_func("/signature/names", test_names);
    g_test_add_func("/signature/elements", test_elements);
    return g_test_run();
}
