/* Things to say about someone's code, a row each: findings, and remarks laid out like them.
 *
 * Signal "line-activated" (guint line, const char *file): a row that has a line was clicked, or
 * Enter was pressed. `file` may be NULL. */
#pragma once

#include "check/finding.h"
#include "findings/finding-row.h"

#include <adwaita.h>

#define FINDING_TYPE_LIST (finding_list_get_type())
G_DECLARE_FINAL_TYPE(FindingList, finding_list, FINDING, LIST, AdwBin)

void finding_list_clear(FindingList *self);
void finding_list_add(FindingList *self, const Finding *finding);
/* Each further place that the finding involves gets a row too. Returns its own row. */
FindingRow *finding_list_add_with_places(FindingList *self, const Finding *finding,
                                         gboolean names_files);
void finding_list_add_remark(FindingList *self, Remark remark);
