/* Asks addr2line about the executable's addresses, and remembers its answers. */
#include "device/compiler/host-lines.h"

#include "base/text.h"

#define MOST_ADDRESSES_AT_ONCE 10000

/* A function that an address is in. One that was inlined is followed by its caller. */
typedef struct {
    SourceLine where;
    enum { FRAME_ORDINARY, FRAME_LAUNCH_STUB } kind;
} Frame;

struct HostLines {
    const Compilation *compilation;
    GHashTable *frames; /* from an address to its array of Frame */
    GArray *unasked;    /* of guint32 */
};

HostLines *host_lines_new(const Compilation *compilation)
{
    HostLines lines = {
        .compilation = compilation,
        .frames = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .unasked = g_array_new(FALSE, FALSE, sizeof(guint32)),
    };
    return g_memdup2(&lines, sizeof lines);
}

void host_lines_free(HostLines *lines)
{
    if (!lines)
        return;
    g_hash_table_unref(lines->frames);
    g_array_unref(lines->unasked);
    g_free(lines);
}

void host_lines_expect(HostLines *lines, const JournalSite *site)
{
    for (guint i = 0; i < JOURNAL_SITE_FRAMES && site->frames[i]; i++) {
        gpointer address = GUINT_TO_POINTER(site->frames[i]);
        if (g_hash_table_contains(lines->frames, address) ||
            lines->unasked->len == MOST_ADDRESSES_AT_ONCE)
            continue;
        g_hash_table_insert(lines->frames, address, g_array_new(FALSE, FALSE, sizeof(Frame)));
        g_array_append_val(lines->unasked, site->frames[i]);
    }
}

/* From a function's name, and "path:12 (discriminator 3)". */
static Frame read_frame(const SourceTree *tree, Span function, Span place)
{
    g_autofree char *path = g_strndup(place.start, place.length);
    char *colon = strrchr(path, ':');
    guint line = colon ? g_ascii_strtoull(colon + 1, NULL, 10) : 0;
    if (colon)
        *colon = '\0';
    const TreeFile *file = line ? source_tree_find(tree, path) : NULL;
    gboolean is_stub =
        g_strstr_len(function.start, (gssize)function.length, "__device_stub") != NULL;
    return (Frame){.where = file ? (SourceLine){.file = file->name, .line = line} : (SourceLine){0},
                   .kind = is_stub ? FRAME_LAUNCH_STUB : FRAME_ORDINARY};
}

static void ask(HostLines *lines)
{
    const Compilation *compilation = lines->compilation;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "addr2line", "--addresses", "--functions", "--inlines", "-e",
                            compilation->executable, NULL);
    for (guint i = 0; i < lines->unasked->len; i++) {
        g_autofree char *address = g_strdup_printf("%x", g_array_index(lines->unasked, guint32, i));
        g_strv_builder_add(command, address);
    }
    g_array_set_size(lines->unasked, 0);
    g_autoptr(Step) step = step_new(g_strv_builder_end(command), NULL);
    Workshop workshop = {.folder = compilation->folder, .confinement = compilation->confinement};
    steps_run(&workshop, &step, 1, NULL, NULL);

    GArray *frames = NULL;
    Lines answer = lines_of(span_of(step->log->str));
    for (Span first, second; lines_next(&answer, &first);) {
        if (span_has_prefix(first, "0x")) {
            guint address = g_ascii_strtoull(first.start, NULL, 16);
            frames = g_hash_table_lookup(lines->frames, GUINT_TO_POINTER(address));
        } else if (frames && !span_has_prefix(first, "addr2line:") &&
                   lines_next(&answer, &second)) {
            Frame frame = read_frame(compilation->tree, first, second);
            g_array_append_val(frames, frame);
        }
    }
}

/* Of SourceLine: the user's lines that led to a site, innermost first. */
static GArray *list_lines(HostLines *lines, const JournalSite *site)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(SourceLine));
    host_lines_expect(lines, site);
    if (lines->unasked->len > 0)
        ask(lines);
    /* nvcc makes a launch a call of a host function that has the kernel's own name and line, and
     * which calls a stub. The launch is in the frame after that. */
    gboolean follows_stub = FALSE;
    for (guint i = 0; i < JOURNAL_SITE_FRAMES && site->frames[i]; i++) {
        const GArray *frames =
            g_hash_table_lookup(lines->frames, GUINT_TO_POINTER(site->frames[i]));
        for (guint j = 0; frames && j < frames->len; j++) {
            const Frame *frame = &g_array_index(frames, Frame, j);
            if (frame->where.file && frame->kind == FRAME_ORDINARY && !follows_stub)
                g_array_append_val(list, frame->where);
            follows_stub = frame->kind == FRAME_LAUNCH_STUB;
        }
    }
    return list;
}

SourceLine host_lines_find(HostLines *lines, const JournalSite *site)
{
    g_autoptr(GArray) list = list_lines(lines, site);
    return list->len > 0 ? g_array_index(list, SourceLine, 0) : (SourceLine){0};
}

gboolean host_lines_find_parting(HostLines *lines, const JournalSite *first,
                                 const JournalSite *second, SourceLine *of_first,
                                 SourceLine *of_second)
{
    g_autoptr(GArray) firsts = list_lines(lines, first), seconds = list_lines(lines, second);
    for (guint depth = 1; depth <= MIN(firsts->len, seconds->len); depth++) {
        *of_first = g_array_index(firsts, SourceLine, firsts->len - depth);
        *of_second = g_array_index(seconds, SourceLine, seconds->len - depth);
        if (of_first->line != of_second->line || of_first->file != of_second->file)
            return TRUE;
    }
    return FALSE;
}

SourceLine kernel_line_find(const SourceTree *tree, const JournalLine *chain, guint count)
{
    for (guint i = 0; i < count; i++) {
        /* PTX escapes what is not ASCII, and its reader may have left that as it was. */
        g_autofree char *unescaped = g_strcompress(chain[i].file);
        const TreeFile *file = chain[i].line ? source_tree_find(tree, unescaped) : NULL;
        if (file)
            return (SourceLine){.file = file->name, .line = chain[i].line};
    }
    return (SourceLine){0};
}
