/* What shadows show, as plain data that can cross from a program to Lockstep. */
#pragma once

#include <glib.h>

/* So many lines get an account of their own. The last one is for all the rest. */
#define PTX_ACCOUNTS 64
#define PTX_NO_ACCOUNT PTX_ACCOUNTS

/* A sum cancels if it is this many times smaller than one of its terms. */
#define PTX_CANCELLING_RATIO 256

#define PTX_OTHER_ORDERS 8 /* in which atomic sums are tried */

/* What happened on one line. Counts are of threads' operations. */
typedef struct {
    guint32 account; /* PTX_NO_ACCOUNT if it never rounded or amplified */
    guint32 is_double;
    guint64 operations;
    guint64 cancellations;    /* of terms that already had errors */
    double cancelled[2];      /* the terms of the first */
    guint64 absorbed;         /* sums that a term did not change */
    double absorbed_terms[2]; /* of the first: the large one, and the lost one */
    guint64 flips;            /* comparisons and whole parts that exact numbers would change */

    /* Atomic sums that came out otherwise in another order, and the one that varied most. */
    guint64 reordered;
    double order_spread, order_sum;

    /* Its arithmetic as compiled, in the thread where it rounded worst: "a*b - c" and "a = 1". */
    char expression[160], variables[320];
} PtxLineFacts;

/* Where the errors of some numbers came from. From `values` on, these are sums of magnitudes. */
typedef struct {
    guint64 not_finite; /* how many of them are, and so have no error */
    double largest_error;
    double values, errors;
    double caused[PTX_ACCOUNTS];
    double amplified[PTX_ACCOUNTS]; /* the errors that grew most at that line */
    double log_gain[PTX_ACCOUNTS];  /* log₂ of each one's growth there, times the error */
} PtxBlame;
