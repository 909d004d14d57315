/* What the files of this folder share. Any thread. */
#pragma once

#include "runtime/recorder.h"

static inline gboolean rounding_is_studied(void)
{
    return recorder_settings()->study.kind != JOURNAL_STUDY_NOTHING;
}

/* A result in memory that both sides share comes back when the host next touches it. */
void rounding_note_host_access(guint64 address);
