/* Turns the dials' positions into a request or a map, and hands that to its kind of diagram. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"

#include <glib/gi18n.h>

static const KeptRequest *request_at(const Subject *subject, guint index)
{
    return &g_array_index(subject->requests, KeptRequest, index);
}

static gboolean begins_warp(const Subject *subject, guint index)
{
    if (index == 0)
        return TRUE;
    const KeptRequest *own = request_at(subject, index), *before = own - 1;
    return own->launch != before->launch || own->request.warp != before->request.warp ||
           !dim3_is_equal(own->request.block, before->request.block);
}

/* The index of a warp's first request, or the count of requests if there is no such warp. */
static guint find_warp(const Subject *subject, guint warp)
{
    guint index = 0;
    while (index < subject->requests->len && (!begins_warp(subject, index) || warp-- > 0))
        index++;
    return index;
}

static const KeptRequest *chosen_request(const Diagram *diagram)
{
    return request_at(diagram->subject, find_warp(diagram->subject, diagram->dials[DIAL_MAIN]) +
                                            diagram->dials[DIAL_DETAIL]);
}

static const WriterMap *chosen_map(const Diagram *diagram)
{
    return diagram->subject->maps->pdata[diagram->dials[DIAL_MAIN]];
}

static void choose_costliest(Diagram *diagram)
{
    const Subject *subject = diagram->subject;
    for (guint i = 0, warps = 0, first = 0, most = 0; i < subject->requests->len; i++) {
        if (begins_warp(subject, i)) {
            warps++;
            first = i;
        }
        PtxCost cost = subject_cost_of(subject, &request_at(subject, i)->request);
        if (cost.spent - cost.least <= most)
            continue;
        most = cost.spent - cost.least;
        diagram->dials[DIAL_MAIN] = warps - 1;
        diagram->dials[DIAL_DETAIL] = i - first;
    }
}

static gboolean leaves_a_gap(const WriterMap *map)
{
    for (guint i = 0; !map->launch->blocks && i < map->count; i++)
        if (map->entries[i] == 0)
            return TRUE;
    return FALSE;
}

Diagram diagram_of(const Traffic *traffic, const Subject *subject)
{
    Diagram diagram = {.traffic = traffic, .subject = subject};
    if (subject->kind == SUBJECT_SECTORS || subject->kind == SUBJECT_BANKS)
        choose_costliest(&diagram);
    for (guint i = subject->maps->len; i-- > 0;)
        if (leaves_a_gap(subject->maps->pdata[i]))
            diagram.dials[DIAL_MAIN] = i;
    return diagram;
}

guint diagram_count_positions(const Diagram *diagram, guint dial)
{
    const Subject *subject = diagram->subject;
    if (subject->kind == SUBJECT_WRITERS && dial == DIAL_MAIN)
        return subject->maps->len;
    if (subject->kind == SUBJECT_WRITERS) {
        guint stretches = (guint)divide_up(chosen_map(diagram)->count, WRITERS_IN_A_STRETCH);
        return stretches > 1 ? stretches + 1 : 1;
    }
    guint warp = diagram->dials[DIAL_MAIN], count = 0;
    if (dial == DIAL_DETAIL)
        return MAX(find_warp(subject, warp + 1) - find_warp(subject, warp), 1);
    for (guint i = 0; i < subject->requests->len; i++)
        count += begins_warp(subject, i);
    return MAX(count, 1);
}

gboolean diagram_set_dial(Diagram *diagram, guint dial, gint64 position)
{
    if (position < 0 || position >= diagram_count_positions(diagram, dial))
        return FALSE;
    diagram->dials[dial] = (guint)position;
    diagram->dials[DIAL_DETAIL] =
        MIN(diagram->dials[DIAL_DETAIL], diagram_count_positions(diagram, DIAL_DETAIL) - 1);
    return TRUE;
}

static char *word_writers_dial(const Diagram *diagram, guint dial)
{
    const WriterMap *map = chosen_map(diagram);
    guint stretch = diagram->dials[DIAL_DETAIL];
    g_autofree char *launch = text_count(map->launch->number);
    if (dial == DIAL_MAIN)
        return g_strdup_printf(_("Launch %s"), launch);
    if (stretch == 0)
        return g_strdup(_("Overview"));
    return g_strdup_printf(_("Entries %u to %u"), (stretch - 1) * WRITERS_IN_A_STRETCH,
                           MIN(stretch * WRITERS_IN_A_STRETCH, map->count) - 1);
}

char *diagram_word_dial(const Diagram *diagram, guint dial)
{
    if (diagram->subject->kind == SUBJECT_WRITERS)
        return word_writers_dial(diagram, dial);
    if (diagram->subject->requests->len == 0)
        return NULL;
    /* Only some of a warp's requests are kept, so they are not called its first or its second. */
    if (dial == DIAL_DETAIL)
        return g_strdup_printf(_("Example %u of %u"), diagram->dials[dial] + 1,
                               diagram_count_positions(diagram, dial));
    return g_strdup_printf(_("Warp %u"), chosen_request(diagram)->request.warp);
}

Figure *diagram_draw(const Diagram *diagram, Room room)
{
    const Subject *subject = diagram->subject;
    Figure *figure = figure_new(room);
    switch (subject->kind) {
    case SUBJECT_COUNTS:
        draw_table(figure, diagram->traffic);
        break;
    case SUBJECT_RACE:
    case SUBJECT_OVERRUN:
        draw_strip(figure, subject);
        break;
    case SUBJECT_SECTORS:
        draw_sectors(figure, subject, chosen_request(diagram));
        break;
    case SUBJECT_BANKS:
        draw_banks(figure, subject, chosen_request(diagram));
        break;
    case SUBJECT_BRANCH:
        draw_branch(figure, subject, chosen_request(diagram));
        break;
    case SUBJECT_WRITERS:
        draw_writers(figure, subject, chosen_map(diagram), diagram->dials[DIAL_DETAIL]);
        break;
    }
    figure->height += FIGURE_MARGIN;
    return figure;
}
