/* Five inputs have 32 combinations, so a signal's whole truth table fits a word and a circuit is
 * tried in a few instructions. Simulated annealing does the rest. */
#include "life/rule-circuit.h"

#include "base/seeded.h"

#include <math.h>

#define FEWEST_GATES 3
#define ATTEMPTS 10
#define CHANGES_PER_ATTEMPT 120000
#define TEMPERATURE 0.3
#define CHOOSE_TABLE 0xCA

static const guint32 input_signals[LIFE_CIRCUIT_INPUTS] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0,
                                                           0xFF00FF00, 0xFFFF0000};

/* The combinations that must give a live cell, and a dead one. Impossible ones are in neither. */
typedef struct {
    guint32 alive, dead;
} Goal;

static Goal goal_of(LifeRule rule)
{
    Goal goal = {0};
    for (int row = 0; row < 32; row++) {
        int cell = row >> 4;
        int neighbours = (row & 1) + (row & 2) + (row >> 1 & 2) + (row >> 1 & 4) - cell;
        if (neighbours >= 0 && neighbours <= 8)
            *(life_rule_apply(rule, cell, neighbours) ? &goal.alive : &goal.dead) |= 1u << row;
    }
    return goal;
}

/* The combinations for which a gate's inputs spell this row of its table. */
static guint32 reaching(const LifeGate *gate, const guint32 *signals, int row)
{
    return (signals[gate->inputs[0]] ^ ((row >> 2 & 1) - 1u)) &
           (signals[gate->inputs[1]] ^ ((row >> 1 & 1) - 1u)) &
           (signals[gate->inputs[2]] ^ ((row & 1) - 1u));
}

/* Gives the last gate its best table, and returns how many combinations are still wrong. */
static int count_mistakes(LifeCircuit *circuit, Goal goal)
{
    guint32 signals[LIFE_CIRCUIT_INPUTS + LIFE_CIRCUIT_MOST_GATES] = {0};
    memcpy(signals, input_signals, sizeof input_signals);
    LifeGate *last = &circuit->gates[circuit->count - 1];
    guint32 *output = signals + LIFE_CIRCUIT_INPUTS;
    for (const LifeGate *gate = circuit->gates; gate < last; gate++, output++)
        for (int row = 0; row < 8; row++)
            *output |= reaching(gate, signals, row) & (0u - (gate->table >> row & 1));
    int mistakes = 0;
    last->table = 0;
    for (int row = 0; row < 8; row++) {
        int alive = __builtin_popcount(reaching(last, signals, row) & goal.alive);
        int dead = __builtin_popcount(reaching(last, signals, row) & goal.dead);
        last->table |= (alive > dead) << row;
        mistakes += MIN(alive, dead);
    }
    return mistakes;
}

static gboolean anneal(LifeCircuit *circuit, Goal goal, guint64 seed)
{
    int mistakes = count_mistakes(circuit, goal);
    for (guint64 change = 0; mistakes > 0 && change < CHANGES_PER_ATTEMPT; change++) {
        guint64 dice = seeded_bits(seed, change);
        LifeCircuit changed = *circuit;
        guint index = (guint8)dice % circuit->count, kind = dice >> 8 & 7;
        LifeGate *gate = &changed.gates[index];
        if (kind < 3 || index + 1 == (guint)circuit->count)
            gate->inputs[(guint8)(dice >> 16) % 3] =
                (guint8)(dice >> 24) % (LIFE_CIRCUIT_INPUTS + index);
        if (kind >= 2)
            gate->table ^= kind < 6 ? 1 << (dice >> 32 & 7) : (guint8)(dice >> 32);
        int after = count_mistakes(&changed, goal);
        if (after <= mistakes ||
            (double)(dice >> 40) < exp((mistakes - after) / TEMPERATURE) * 0x1p24) {
            *circuit = changed;
            mistakes = after;
        }
    }
    return mistakes == 0;
}

/* Any rule at all: four gates on the first three inputs, and the other two choose among them. */
static LifeCircuit plain_circuit(Goal goal)
{
    LifeCircuit circuit = {LIFE_CIRCUIT_MOST_GATES,
                           {[4] = {{3, 6, 5}, CHOOSE_TABLE},
                            [5] = {{3, 8, 7}, CHOOSE_TABLE},
                            [6] = {{4, 10, 9}, CHOOSE_TABLE}}};
    for (int quarter = 0; quarter < 4; quarter++)
        circuit.gates[quarter] = (LifeGate){{2, 1, 0}, (guint8)(goal.alive >> 8 * quarter)};
    return circuit;
}

LifeCircuit life_circuit_find(LifeRule rule)
{
    Goal goal = goal_of(rule);
    LifeCircuit best = plain_circuit(goal);
    for (guint64 attempt = 0, failures = 0; best.count > FEWEST_GATES && failures < ATTEMPTS;) {
        LifeCircuit shorter = {best.count - 1};
        if (anneal(&shorter, goal, ++attempt))
            best = shorter;
        else
            failures++;
    }
    return best;
}

char *life_circuit_source(const LifeCircuit *circuit)
{
    GString *source = g_string_new("#define LIFE_CIRCUIT(s0, s1, s2, s3, s4)");
    int signal = LIFE_CIRCUIT_INPUTS;
    for (const LifeGate *gate = circuit->gates; gate < circuit->gates + circuit->count; gate++)
        g_string_append_printf(source, " LifeWord s%d = LIFE_LOOKUP(%d, s%d, s%d, s%d);", signal++,
                               gate->table, gate->inputs[0], gate->inputs[1], gate->inputs[2]);
    g_string_append_printf(source, " return s%d\n", signal - 1);
    return g_string_free(source, FALSE);
}
