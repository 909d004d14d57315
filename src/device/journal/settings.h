/* What the parent tells the runtime inside a user's program. It travels in the environment. */
#pragma once

#include <glib.h>

#define JOURNAL_NO_CARD (-1)

/* Which blocks of a launch are tried from the -G PTX before it is made for real. */
typedef enum {
    JOURNAL_CHECK_AUTO, /* all when that is cheap, else a few, within a budget for the whole run */
    JOURNAL_CHECK_ALL,
    JOURNAL_CHECK_NONE,
} JournalCheck;

typedef struct {
    int card; /* CUDA's number for it, or JOURNAL_NO_CARD */
    JournalCheck check;
    gboolean checks_host;   /* its host code was compiled with journal_host_check_options() */
    gboolean is_per_thread; /* it was compiled with --default-stream per-thread */
    GStrv debug_ptx;    /* paths of the -G PTX, one for each .cu file, in the order of linking */
    GStrv machine_code; /* paths of cubins from `ptxas -lineinfo`, for some of those files */
    guint64 snapshot_bytes; /* how much of the buffers to keep in the journal, in all; 0 for none */
    guint64 device_bytes;   /* the emulated card's memory; 0 for the default */
    int journal_fd;         /* as the child sees it; -1 for no journal */
    /* For an experiment: the allocation of device memory, counting from 1, that starts out full of
     * nonsense. 0 for none. */
    guint64 poisoned_allocation;
} JournalSettings;

/* Takes an environment as g_environ_setenv() does, and returns it with the settings added. */
GStrv journal_settings_export(const JournalSettings *settings, GStrv environment);

/* From this process's environment. Without them: no card and no journal. Free both lists. */
JournalSettings journal_settings_import(void);
