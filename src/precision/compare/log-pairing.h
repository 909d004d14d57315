/* Finds which number of one log belongs with which of another. */
#pragma once

#include "check/compare/pairing.h"
#include "precision/compare/log-reader.h"

/* Fills in an empty pairing. The two `names` are for its notes. */
gboolean pair_logs(Pairing *pairing, const Log *first, const Log *second, const char *const *names,
                   GError **error);
