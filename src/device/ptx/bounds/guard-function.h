/* The PTX that rewritten code calls before each access. Its offsets are those of guarded.h. */
#pragma once

/* Returns where to make the access, or 0 not to make it. */
#define PTX_GUARD_FUNCTION "lockstep_guard_access"

/* Stands in for vprintf. The call cannot just be left out: ptxas crashes on its parameters. */
#define PTX_GUARD_SILENT_PRINTF "lockstep_guard_print"

extern const char ptx_guard_function_text[];
