/* Whole sentences, so that each can be translated. */
#include "program/traffic/wording.h"

#include "base/text.h"

#include <glib/gi18n.h>

static void add_sentence(GString *text, char *sentence)
{
    g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
    g_free(sentence);
}

static char *word_global(const guint64 *of)
{
    g_autofree char *requests = text_count(of[PTX_GLOBAL_REQUESTS]);
    g_autofree char *count = text_count(of[PTX_SECTORS]),
                    *least = text_count(of[PTX_LEAST_SECTORS]);
    g_autofree char *sectors =
        g_strdup_printf(ngettext("%s sector", "%s sectors", of[PTX_SECTORS]), count);
    if (of[PTX_SECTORS] == of[PTX_LEAST_SECTORS])
        return g_strdup_printf(ngettext("%s global request takes %s, the fewest possible.",
                                        "%s global requests take %s, the fewest possible.",
                                        of[PTX_GLOBAL_REQUESTS]),
                               requests, sectors);
    return g_strdup_printf(ngettext("%s global request takes %s, where %s would do.",
                                    "%s global requests take %s, where %s would do.",
                                    of[PTX_GLOBAL_REQUESTS]),
                           requests, sectors, least);
}

static char *word_shared(const guint64 *of)
{
    g_autofree char *requests = text_count(of[PTX_SHARED_REQUESTS]);
    g_autofree char *count = text_count(of[PTX_BANK_CONFLICTS]);
    g_autofree char *conflicts = g_strdup_printf(
        ngettext("%s bank conflict", "%s bank conflicts", of[PTX_BANK_CONFLICTS]), count);
    return g_strdup_printf(ngettext("%s shared request meets %s.", "%s shared requests meet %s.",
                                    of[PTX_SHARED_REQUESTS]),
                           requests, conflicts);
}

static char *word_branches(const guint64 *of)
{
    g_autofree char *divergent = text_count(of[PTX_DIVERGENT_BRANCHES]);
    g_autofree char *all = text_count(of[PTX_BRANCHES_MET]);
    return g_strdup_printf(ngettext("%s branch of %s splits its warp.",
                                    "%s branches of %s split their warp.",
                                    of[PTX_DIVERGENT_BRANCHES]),
                           divergent, all);
}

char *traffic_word_counts(const PtxCounts *counts)
{
    GString *text = g_string_new(NULL);
    if (counts->of[PTX_GLOBAL_REQUESTS])
        add_sentence(text, word_global(counts->of));
    if (counts->of[PTX_SHARED_REQUESTS])
        add_sentence(text, word_shared(counts->of));
    if (counts->of[PTX_DIVERGENT_BRANCHES])
        add_sentence(text, word_branches(counts->of));
    return g_string_free(text, FALSE);
}

char *traffic_word_coverage(const TrafficKernel *kernel)
{
    guint64 counted = 0, all = 0;
    const GPtrArray *launches = kernel->launches;
    for (guint i = 0; i < launches->len; i++) {
        counted += traffic_count_blocks(launches->pdata[i]);
        all += dim3_volume(((const TrafficLaunch *)launches->pdata[i])->grid);
    }
    g_autofree char *first = text_count(((const TrafficLaunch *)launches->pdata[0])->number);
    g_autofree char *last =
        text_count(((const TrafficLaunch *)launches->pdata[launches->len - 1])->number);
    g_autofree char *times = text_count(launches->len);
    g_autofree char *which =
        launches->len == 1
            ? g_strdup_printf(_("launch %s"), first)
            : g_strdup_printf(_("%s launches, from number %s to %s"), times, first, last);
    g_autofree char *some = text_count(counted), *every = text_count(all);
    if (counted < all)
        return g_strdup_printf(_("Counted in only %s of the %s blocks of %s."), some, every, which);
    if (all == 2)
        return g_strdup_printf(_("Counted in both blocks of %s."), which);
    return all == 1 ? g_strdup_printf(_("Counted in the one block of %s."), which)
                    : g_strdup_printf(_("Counted in all %s blocks of %s."), every, which);
}

char *traffic_word_launches_left_out(const Traffic *traffic)
{
    if (traffic->launches_counted >= traffic->launch_count)
        return NULL;
    guint64 count = traffic->launch_count - traffic->launches_counted;
    g_autofree char *left = text_count(count), *all = text_count(traffic->launch_count);
    return g_strdup_printf(ngettext("%s of the run’s %s launches was not counted.",
                                    "%s of the run’s %s launches were not counted.", count),
                           left, all);
}

char *traffic_word_index(Dim3 index, Dim3 size)
{
    if (size.z > 1)
        return g_strdup_printf("(%u, %u, %u)", index.x, index.y, index.z);
    return size.y > 1 ? g_strdup_printf("(%u, %u)", index.x, index.y)
                      : g_strdup_printf("%u", index.x);
}

char *traffic_word_block(Dim3 block)
{
    return traffic_word_index(block, (Dim3){block.x + 1, block.y + 1, block.z + 1});
}

char *traffic_word_element(const Subject *subject, gint64 index)
{
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, index);
    return subject->array ? g_strdup_printf("%s[%s]", subject->array, number)
                          : g_strdup_printf(_("value %s"), number);
}

char *traffic_word_access(const char *thread, PtxUse use, const char *element)
{
    return g_strdup_printf(use == PTX_READS    ? _("Thread %s reads %s")
                           : use == PTX_WRITES ? _("Thread %s writes %s")
                                               : _("Thread %s changes %s with an atomic"),
                           thread, element);
}
