# Tries each launch under the checks, and follows memory from one to the next.
runtime_sources += files('card-bounds.c', 'check.c', 'hazards.c', 'same-input.c', 'totals.c', 'usage.c')
