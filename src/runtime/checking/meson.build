# Tries each launch under the checks, and follows memory from one to the next.
runtime_sources += files('check.c', 'hazards.c', 'same-input.c', 'usage.c')
