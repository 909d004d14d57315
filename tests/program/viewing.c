/* A run's output and buffers, as they are made ready to be looked at. */
#include "program-tests.h"

#include "program/viewing/buffer-table.h"
#include "program/viewing/transcript.h"

static const TranscriptLine *line_at(const GArray *lines, guint index)
{
    g_assert_cmpuint(index, <, lines->len);
    return &g_array_index(lines, TranscriptLine, index);
}

static void test_output_is_cleaned_wherever_it_is_cut(void)
{
    static const char printed[] = "\x1b[31mcafé\x1b[0m\r\n10%\r20%\na\0\xff\nmore";
    for (gsize cut = 0; cut < sizeof printed; cut++) {
        g_autoptr(Transcript) transcript = transcript_new();
        transcript_add(transcript, printed, cut, FALSE);
        transcript_add(transcript, "oh", 2, TRUE);
        transcript_add(transcript, printed + cut, sizeof printed - 1 - cut, FALSE);
        g_auto(TranscriptNews) news = {0}, none = {0};
        g_assert_true(transcript_take_news(transcript, &news));
        g_assert_cmpstr(line_at(news.added, 0)->text, ==, "café");
        g_assert_cmpstr(line_at(news.added, 1)->text, ==, "20%");
        g_assert_cmpstr(line_at(news.added, 2)->text, ==, "a\ufffd");
        g_assert_cmpstr(line_at(news.latest, 0)->text, ==, "more");
        g_assert_true(line_at(news.latest, 1)->is_error);
        g_assert_false(transcript_take_news(transcript, &none));
    }
}

static void test_a_flood_keeps_its_two_ends(void)
{
    enum { LINES = 20000 };
    g_autoptr(Transcript) transcript = transcript_new();
    for (guint i = 0; i < LINES; i++) {
        char line[16];
        transcript_add(transcript, line, g_snprintf(line, sizeof line, "%u\n", i), FALSE);
    }
    g_auto(TranscriptNews) news = {0};
    transcript_take_news(transcript, &news);
    g_assert_cmpuint(news.added->len, ==, TRANSCRIPT_FIRST_LINES);
    g_assert_cmpuint(news.added->len + news.left_out + news.latest->len, ==, LINES);
    g_assert_cmpstr(line_at(news.latest, 0)->text, ==, "19900");
    g_assert_cmpstr(line_at(news.latest, TRANSCRIPT_LAST_LINES - 1)->text, ==, "19999");
}

static void test_a_long_line_is_broken_between_characters(void)
{
    g_autoptr(Transcript) transcript = transcript_new();
    for (guint i = 0; i < TRANSCRIPT_LINE_BYTES; i++)
        transcript_add(transcript, "€", strlen("€"), FALSE);
    g_auto(TranscriptNews) news = {0};
    transcript_take_news(transcript, &news);
    g_assert_cmpuint(news.added->len, ==, 2);
    g_assert_null(strstr(line_at(news.added, 1)->text, "\ufffd"));
}

static ProgramBuffer ints_in(GBytes *bytes)
{
    return (ProgramBuffer){
        .element = {.kind = JOURNAL_ELEMENT_SIGNED, .bytes = sizeof(int)},
        .bytes = bytes,
        .whole_bytes = g_bytes_get_size(bytes),
    };
}

static void test_rows_are_guessed_from_the_launch(void)
{
    static const struct {
        guint count, across, down; /* blocks of 16×16 threads, or with no `down` of 16 */
        int first;
        BufferLook look;
        gsize row_length;
    } cases[] = {
        {.count = 100 * 100,
         .across = 7,
         .down = 7,
         .first = 1,
         .look = BUFFER_AS_BOARD,
         .row_length = 100},
        {.count = 100 * 30,
         .across = 7,
         .down = 2,
         .first = 5,
         .look = BUFFER_AS_HEAT_MAP,
         .row_length = 100},
        {.count = 34 * 34,
         .across = 2,
         .down = 2,
         .first = 1,
         .look = BUFFER_AS_BOARD,
         .row_length = 34},
        {.count = 4 * 4,
         .across = 1,
         .down = 1,
         .first = 5,
         .look = BUFFER_AS_NUMBERS,
         .row_length = 4},
        {.count = 1024, .across = 64, .first = 5, .look = BUFFER_AS_NUMBERS, .row_length = 10},
        {.count = 3, .across = 1, .look = BUFFER_AS_NUMBERS, .row_length = 3},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        int *values = g_new0(int, cases[i].count);
        values[0] = cases[i].first;
        g_autoptr(GBytes) bytes = g_bytes_new_take(values, cases[i].count * sizeof *values);
        ProgramBuffer buffer = ints_in(bytes);
        ProgramEvent launch = {
            .grid = {.x = cases[i].across, .y = MAX(cases[i].down, 1), .z = 1},
            .block = {.x = 16, .y = cases[i].down ? 16 : 1, .z = 1},
        };
        g_assert_cmpint(buffer_guess_look(&buffer, &launch), ==, cases[i].look);
        g_assert_cmpuint(buffer_guess_row_length(&buffer, &launch, cases[i].look), ==,
                         cases[i].row_length);
    }
}

static void test_elements_are_shown_exactly(void)
{
    static const int whole[] = {16777217, G_MAXINT, -3};
    static const float floats[] = {0.1F, 0, 3};
    g_autoptr(GBytes) bytes = g_bytes_new_static(whole, sizeof whole);
    ProgramBuffer buffer = ints_in(bytes);
    g_autoptr(Table) table = buffer_to_table(&buffer, 2);
    g_assert_cmpuint(table->rows, ==, 2);
    g_assert_cmpfloat(table_get(table, 0, 0), ==, 16777217);
    char text[NUMBER_BUFFER_SIZE];
    g_assert_cmpstr(buffer_format_element(&buffer, 2, text), ==, "-3");
    buffer.element.bytes = sizeof(gint64);
    g_assert_cmpstr(buffer_format_element(&buffer, 0, text), ==, "9223372032576585729");

    g_autoptr(GBytes) float_bytes = g_bytes_new_static(floats, sizeof floats);
    ProgramBuffer unknown = {
        .element = {.bytes = 1}, .bytes = float_bytes, .whole_bytes = sizeof floats};
    ProgramBuffer guessed = buffer_read_as(&unknown, buffer_guess_type(&unknown));
    g_assert_cmpstr(buffer_format_element(&guessed, 0, text), ==, "0.1");
    unknown.bytes = bytes;
    g_assert_cmpstr(buffer_guess_type(&unknown)->name, ==, "int");
}

void add_viewing_tests(void)
{
    g_test_add_func("/viewing/output-is-cleaned-wherever-it-is-cut",
                    test_output_is_cleaned_wherever_it_is_cut);
    g_test_add_func("/viewing/a-flood-keeps-its-two-ends", test_a_flood_keeps_its_two_ends);
    g_test_add_func("/viewing/a-long-line-is-broken-between-characters",
                    test_a_long_line_is_broken_between_characters);
    g_test_add_func("/viewing/rows-are-guessed-from-the-launch",
                    test_rows_are_guessed_from_the_launch);
    g_test_add_func("/viewing/elements-are-shown-exactly", test_elements_are_shown_exactly);
}
