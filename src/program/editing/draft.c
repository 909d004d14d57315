/* Turns typed inputs into those of a run, and makes them safe to pass from person to person. */
#include "program/editing/draft.h"

#include "base/errors.h"
#include "base/number.h"
#include "device/child/folders.h"
#include "device/compiler/options.h"

#include <glib/gi18n.h>

#define MOST_SECONDS 86400
/* File systems allow 255 bytes, and a save's draft adds some to the name. */
#define LONGEST_NAME 200
/* Stands for the program's folder while a path is tried. No path can leave it and come back. */
#define NOWHERE "/\x01"

static gboolean is_blank(const char *text)
{
    return !text || span_trim(span_of(text)).length == 0;
}

static gboolean read_arguments(const char *typed, GStrv *arguments, GError **error)
{
    if (is_blank(typed))
        return TRUE;
    if (!g_shell_parse_argv(typed, NULL, arguments, NULL))
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("The arguments cannot be read. Is a quotation mark left open?"));
    g_autoptr(GRegex) quotations = g_regex_new("\\\\.|'[^']*'|\"(\\\\.|[^\"])*\"", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(quotations, typed, -1, 0, "", 0, NULL);
    return !strpbrk(bare, "<>|") ||
           fail(error, LOCKSTEP_ERROR_INPUT,
                _("The arguments do not go through a shell, so <, > and | redirect nothing. Paste "
                  "what the program should read under Input, or put the sign in quotation marks."));
}

static gboolean read_seconds(const char *typed, double *seconds, GError **error)
{
    if (is_blank(typed) || (number_parse(span_trim(span_of(typed)), TRUE, seconds) &&
                            *seconds > 0 && *seconds <= MOST_SECONDS))
        return TRUE;
    g_autofree char *quoted = span_quote(span_of(typed));
    return fail(error, LOCKSTEP_ERROR_INPUT,
                _("%1$s is not a time limit. Give a number of seconds, up to %2$d."), quoted,
                MOST_SECONDS);
}

char *program_scratch_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "lockstep", "scratch", NULL);
}

gboolean program_draft_read(const ProgramDraft *draft, ProgramInputs *inputs, GError **error)
{
    for (guint i = 0; draft->sources && i < draft->sources->len; i++) {
        const NamedText *source = draft->sources->pdata[i];
        source_add_file(&inputs->source, source->name, source->text);
    }
    inputs->source.folder = draft->folder ? g_strdup(draft->folder) : program_scratch_folder();
    inputs->source.options = g_strdupv((char *[]){draft->options, NULL});
    inputs->input = g_strdup(draft->input);
    inputs->check = OPTIONAL_OR(draft->check, JOURNAL_CHECK_AUTO);
    return read_arguments(draft->arguments, &inputs->arguments, error) &&
           read_seconds(draft->seconds, &inputs->seconds, error);
}

gboolean program_draft_same_run(const ProgramDraft *first, const ProgramDraft *second)
{
    return named_texts_equal(first->sources, second->sources) &&
           g_strcmp0(first->folder, second->folder) == 0 &&
           g_strcmp0(first->arguments, second->arguments) == 0 &&
           g_strcmp0(first->options, second->options) == 0 &&
           g_strcmp0(first->input, second->input) == 0 &&
           g_strcmp0(first->seconds, second->seconds) == 0 &&
           OPTIONAL_OR(first->check, JOURNAL_CHECK_AUTO) ==
               OPTIONAL_OR(second->check, JOURNAL_CHECK_AUTO);
}

char *program_unused_name(const GPtrArray *sources, const char *wanted)
{
    const char *dot = strrchr(wanted, '.');
    int stem = (int)(dot ? (gsize)(dot - wanted) : strlen(wanted));
    char *name = g_strdup(wanted);
    for (guint number = 2; named_texts_find(sources, name); number++) {
        g_free(name);
        name = g_strdup_printf("%.*s-%u%s", stem, wanted, number, wanted + stem);
    }
    return name;
}

/* No part of it is empty, hidden or "..", looks like an option, or has a control character. */
static gboolean is_plain_path(const char *name)
{
    return strlen(name) <= LONGEST_NAME &&
           !g_regex_match_simple("(^|/)([-./]|$)|[\\\\\\x01-\\x1f\\x7f]", name, G_REGEX_RAW, 0);
}

static GPtrArray *with_plain_names(const GPtrArray *sources)
{
    GPtrArray *renamed = named_texts_new();
    for (guint i = 0; i < sources->len; i++) {
        const NamedText *source = sources->pdata[i];
        g_autofree char *base = g_path_get_basename(source->name);
        const char *plain = is_plain_path(source->name) ? source->name
                            : is_plain_path(base)       ? base
                                                        : PROGRAM_UNNAMED_FILE;
        g_autofree char *name = program_unused_name(renamed, plain);
        named_texts_add(renamed, name, source->text);
    }
    return renamed;
}

/* Asks the reader of options itself, which knows all their spellings. `second` may be NULL. */
static gboolean leads_outside(const char *first, const char *second)
{
    Source source = {.options = (char *[]){(char *)first, (char *)second, NULL}, .folder = NOWHERE};
    CompilerOptions options = {0};
    gboolean is_outside = !compiler_options_read(&options, &source, NULL);
    const GPtrArray *lists[] = {options.include_folders, options.library_folders};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            is_outside |= !path_is_within(lists[list]->pdata[i], NOWHERE);
    compiler_options_clear(&options);
    return is_outside;
}

/* NULL if none is left, or if they cannot be read. */
static char *without_outside_folders(const char *typed)
{
    g_auto(GStrv) words = NULL;
    if (!leads_outside(typed, NULL))
        return g_strdup(typed);
    if (!g_shell_parse_argv(typed, NULL, &words, NULL))
        return NULL;
    for (char **word = words; *word; word++) {
        g_autofree char *bare = *word;
        gboolean is_simple = g_regex_match_simple("^[-\\w=.,/+:]+$", bare, G_REGEX_RAW, 0);
        *word = is_simple ? g_strdup(bare) : g_shell_quote(bare);
    }
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (leads_outside(*word, NULL))
            continue;
        if (word[1] && !leads_outside(word[1], NULL) && leads_outside(*word, word[1]))
            word++;
        else
            g_string_append_printf(kept, "%s%s", kept->len ? " " : "", *word);
    }
    /* Words that have become neighbours may name a folder again. */
    return kept->len && !leads_outside(kept->str, NULL) ? g_strdup(kept->str) : NULL;
}

void program_draft_detach(ProgramDraft *draft)
{
    g_autoptr(GPtrArray) sources = draft->sources;
    g_autofree char *options = draft->options;
    draft->sources = sources ? with_plain_names(sources) : NULL;
    draft->options = options ? without_outside_folders(options) : NULL;
    g_clear_pointer(&draft->folder, g_free);
    g_clear_pointer(&draft->digests, g_ptr_array_unref);
}
