/* What the runtime does in a study of rounding. Outside one, these do nothing. Within a call. */
#pragma once

#include "runtime/launch.h"

void rounding_begin_launch(const Running *running);
void rounding_end_launch(const Running *running);

/* For the launch that is really made. NULL for none. */
PtxObserver *const *rounding_get_observers(void);

/* Whether a launch that would change no byte would change no shadow either. */
gboolean rounding_is_settled(const Running *running);

/* After a copy or a fill. */
void rounding_note_transfer(const Work *work);
void rounding_note_allocation(const Allocation *allocation);
void rounding_note_release(Allocation *allocation);
void rounding_note_reset(void);
