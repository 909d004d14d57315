/* Notices a launch that reads just what the one before it read, as when a loop of steps forgets to
 * swap its two buffers. */
#pragma once

#include "runtime/checking/check.h"

/* After its trials. Returns whether a record names the launch. */
gboolean same_input_note_launch(const Running *running, const CheckedLaunch *checked);
