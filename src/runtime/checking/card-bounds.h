/* Checks the bounds of global arrays in every block of a launch that is too large to emulate, by
 * making it a second time on the card, rewritten and on a copy of memory. Within a call. */
#pragma once

#include "runtime/launch.h"

typedef struct CardBounds CardBounds;

/* Takes the copy, before the launch is made. NULL if the launch cannot be checked so. */
CardBounds *card_bounds_new(const Running *running);

/* After the launch has ended well. */
void card_bounds_check(CardBounds *bounds, Running *running);
void card_bounds_free(CardBounds *bounds);

/* The card has been reset. */
void card_bounds_reset(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CardBounds, card_bounds_free)
