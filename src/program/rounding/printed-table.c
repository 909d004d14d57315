/* Only the plainest headings are taken, since a column that is mistaken would pair numbers that
 * have nothing to do with each other. */
#include "program/rounding/printed-table.h"

#include "program/rounding/printed-token.h"

#define LONGEST_HEADING 200
#define CPU_COLUMN "(?:cpu|host|expected)(?:[_ ](?:result|value|sum))?"
#define GPU_COLUMN "(?:gpu|device|actual)(?:[_ ](?:result|value|sum))?"
/* "CPU  GPU", or "index | GPU result | CPU result | diff". */
#define HEADING                                                                                    \
    "(?i)^\\W*(?<lead>[a-z]+\\W+)?(?:(?<cpu_first>" CPU_COLUMN ")[ \\t|]+" GPU_COLUMN              \
    "|" GPU_COLUMN "[ \\t|]+" CPU_COLUMN                                                           \
    ")(?<gap>[ \\t|]+(?:abs\\W|rel\\W)?(?:diff\\w*|error))?[ \\t|]*$"

typedef struct {
    gboolean has_lead; /* a column before the two, of names or of numbers */
    gboolean has_gap;  /* one after them, of differences */
    gboolean is_cpu_first;
    guint number, rows;
} Table;

typedef struct {
    Span name;
    PrintedNumber cpu, gpu;
} Row;

static gboolean read_heading(Span line, Table *table)
{
    enum { LEAD, CPU_FIRST, GAP, GROUPS };
    Span groups[GROUPS];
    if (line.length > LONGEST_HEADING || !span_match(line, HEADING, groups, GROUPS))
        return FALSE;
    *table = (Table){.has_lead = groups[LEAD].length > 0,
                     .has_gap = groups[GAP].length > 0,
                     .is_cpu_first = groups[CPU_FIRST].length > 0,
                     .number = table->number + 1};
    return TRUE;
}

static gboolean has_words(Span text)
{
    return span_match(text, "[a-zA-Z0-9]", NULL, 0);
}

/* Words after a number may be its unit, and words between numbers give them another meaning. */
static gboolean read_row(const Table *table, Span rest, Row *row)
{
    PrintedToken cells[4];
    guint count = 0, least = 2 + table->has_gap;
    for (; count < G_N_ELEMENTS(cells) && printed_next_token(&rest, &cells[count]); count++)
        if (count > 0 && has_words(cells[count].before))
            return FALSE;
    if (count < least || count > least + table->has_lead || has_words(rest))
        return FALSE;
    const PrintedToken *both = &cells[count - least];
    *row = (Row){.name = span_trim(cells[0].before),
                 .cpu = both[!table->is_cpu_first].number,
                 .gpu = both[table->is_cpu_first].number};
    return TRUE;
}

static void add_pair(GArray *pairs, const Table *table, const Row *row, guint line)
{
    g_autoptr(GBytes) name = g_bytes_new_static(row->name.start, row->name.length);
    PrintedPair pair = {.quantity = (guint64)table->number << 32 | g_bytes_hash(name),
                        .key = table->rows,
                        .index = G_MAXUINT64,
                        .line = line,
                        .cpu = row->cpu,
                        .gpu = row->gpu,
                        .has_sides = TRUE,
                        .is_in_table = TRUE};
    g_array_append_val(pairs, pair);
}

void printed_pair_tables(Span output, guint most_lines, PrintedRowFilter is_wanted,
                         gconstpointer data, GArray *pairs)
{
    Table table = {0};
    gboolean is_in_table = FALSE;
    Lines lines = lines_of(output);
    for (Span line; lines.number < most_lines && lines_next(&lines, &line);) {
        Row row;
        if (read_heading(span_trim(line), &table)) {
            is_in_table = TRUE;
        } else if (is_in_table && read_row(&table, line, &row)) {
            if (is_wanted(row.name, data))
                add_pair(pairs, &table, &row, (guint)lines.number);
            table.rows++;
        } else if (table.rows > 0 || has_words(line)) { /* not a rule under the heading */
            is_in_table = FALSE;
        }
    }
}
