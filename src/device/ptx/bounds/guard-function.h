/* The PTX that rewritten code calls before each access. Its offsets are those of guarded.h. */
#pragma once

/* Returns where to make the access, or 0 not to make it. */
#define PTX_GUARD_FUNCTION "lockstep_guard_access"

extern const char ptx_guard_function_text[];
