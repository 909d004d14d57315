/* A kernel's printf, whose format and arguments are in the kernel's memory. */
#pragma once

#include "device/ptx/code.h"

/* Appends what one lane prints. Returns how many arguments it took, or −1 for a null format. */
int ptx_printf(GString *text, PtxWarp *warp, guint lane, guint64 format, guint64 arguments);

/* A string of the kernel's, as far as it lies in memory. */
char *ptx_read_string(PtxWarp *warp, guint lane, guint64 address);
