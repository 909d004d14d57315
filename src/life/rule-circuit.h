/* Finds a short circuit of three-input gates for a rule, as kernels/life/logic.h has for Life. */
#pragma once

#include "life/grid.h"

#include <glib.h>

/* The first signals are the inputs: four that add up to the 3×3 square's total, with weights 1, 2,
 * 2 and 4, and the cell. Each gate makes one more, and the last is the cell's next state. */
enum { LIFE_CIRCUIT_INPUTS = 5, LIFE_CIRCUIT_MOST_GATES = 7 };

typedef struct {
    guint8 inputs[3];
    guint8 table; /* bit 4a + 2b + c is the output for inputs a, b and c */
} LifeGate;

typedef struct {
    int count;
    LifeGate gates[LIFE_CIRCUIT_MOST_GATES];
} LifeCircuit;

/* Takes up to a few tenths of a second, and gives the same circuit every time. */
LifeCircuit life_circuit_find(LifeRule rule);

/* The definition of logic.h's LIFE_CIRCUIT macro. */
char *life_circuit_source(const LifeCircuit *circuit);
