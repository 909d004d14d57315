/* Rules and edges as text. */
#pragma once

#include "base/text.h"
#include "life/grid.h"

#define LIFE_CONWAY ((LifeRule){1 << 3, 1 << 2 | 1 << 3})

typedef struct {
    const char *name; /* untranslated */
    const char *rule;
} LifePreset;

/* Well-known rules. A row with no name ends the table. */
extern const LifePreset life_presets[];

/* Reads B3/S23, S23/B3, B3S23, 23/3 or a preset's name, and Golly's ":Tw,h" or ":Pw,h" after it.
 * Sets the grid's rule, and its size and edges only if the text gives them. Any other kind of
 * rule or board is refused by name. */
gboolean life_rule_parse(Span text, LifeGrid *grid, GError **error);

/* "B3/S23". */
char *life_rule_text(LifeRule rule);

/* NULL unless the rule is one of the presets. */
const LifePreset *life_rule_preset(LifeRule rule);

static inline gboolean life_rule_equal(LifeRule first, LifeRule second)
{
    return first.birth == second.birth && first.survival == second.survival;
}
