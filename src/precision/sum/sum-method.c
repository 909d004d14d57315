#include "precision/sum/sum-steps.h"

#include <glib/gi18n.h>

extern const KernelCode sum_serial, sum_pairwise, sum_atomic, sum_exact, sum_tree, sum_tree_finish,
    sum_kahan, sum_kahan_finish, sum_double_single, sum_double_single_finish, sum_double,
    sum_double_finish;

const SumMethod sum_methods[SUM_METHOD_COUNT] = {
    {"serial", N_("Serial"), N_("One addition after another, as a plain loop does"), add_serial,
     finish_running, launch_running, &sum_serial, .same_order = TRUE},
    {"pairwise", N_("Pairwise"), N_("Neighbours first, then pairs of pairs; the order is fixed"),
     add_pairwise, finish_pairwise, launch_pairwise, &sum_pairwise, .same_order = TRUE},
    {"tree", N_("Tree"), N_("The usual GPU reduction; the CPU follows this launch’s order"),
     add_tree, finish_tree, launch_tree, &sum_tree, &sum_tree_finish, TRUE},
    {"atomic", "atomicAdd",
     N_("Every thread adds to one total, in the order they happen to arrive"), NULL, NULL,
     launch_running, &sum_atomic},
    {"kahan", "Kahan", N_("Carries what each addition loses into the next"), add_kahan,
     finish_running, launch_tree, &sum_kahan, &sum_kahan_finish},
    {"double-single", N_("Double-single"), N_("Keeps the total in two floats, for about 48 bits"),
     add_double_single, finish_running, launch_tree, &sum_double_single, &sum_double_single_finish},
    {"double", N_("Double"), N_("Keeps the total in a double"), add_double, finish_running,
     launch_tree, &sum_double, &sum_double_finish},
    {"order-independent", N_("Order-independent"),
     N_("Adds exactly, as wide integers, and rounds once: the same bits in any order"), add_exact,
     finish_exact, launch_exact, &sum_exact, .same_order = TRUE},
};
