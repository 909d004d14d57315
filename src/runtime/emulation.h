/* One run of a launch on the emulator, and the records of what it met. */
#pragma once

#include "runtime/launch.h"

typedef enum {
    EMULATION_REAL,
    EMULATION_TRIAL,  /* leaves no trace */
    EMULATION_BESIDE, /* changes the emulator's copy of a card's memory, and prints nothing */
} EmulationKind;

typedef struct {
    const PtxKernel *code;
    EmulationKind kind;
    const GArray *blocks;          /* of guint64, or NULL for all */
    guint64 most_instructions;     /* 0 for no limit */
    PtxObserver *const *observers; /* ended by NULL, or NULL */
} Emulation;

/* PTX_CANCELLED past the limit, or if a card's memory cannot be copied. */
PtxOutcome emulation_run(Running *running, Emulation emulation);

/* What it costs to run this launch at all, in the time of so many warp instructions. */
guint64 emulation_overhead(const Running *running);

/* Blocks that a card has taken from its heap are unknown to the emulator, so an access to one looks
 * like a fault. */
gboolean emulation_may_be_in_card_heap(const Running *running, const PtxStray *access);

JournalPlace emulation_describe_place(const PtxPlace *place);
JournalAccess emulation_describe_access(const PtxStray *stray);

/* Each leaves out what has been recorded for the same line before. */
void emulation_record_strays(Running *running, const PtxOutcome *outcome);
void emulation_record_stop(Running *running, const PtxOutcome *outcome, gboolean is_from_check);
void emulation_record_guess(Running *running);
void emulation_record_lack(Running *running, const PtxOutcome *outcome, gboolean is_passed_over);
