/* The classic patterns that ship with Lockstep. */
#pragma once

#include "life/pattern.h"

typedef enum {
    LIFE_STILL_LIFE,
    LIFE_OSCILLATOR,
    LIFE_SPACESHIP,
    LIFE_GUN,
    LIFE_METHUSELAH,
} LifeFamily;

typedef struct {
    const char *name;  /* in English */
    const char *title; /* in the user's language */
    LifeFamily family;
    const char *discoverer; /* NULL if nobody knows */
    int year;
    int period, dx, dy;
    int lifespan, population; /* when a methuselah settles, and with how many cells */
    const char *rle;
    LifePattern *pattern;
} LifeClassic;

/* They live as long as the program. A row with no name ends the table. */
const LifeClassic *life_classics(void);

/* What it does, and who found it. */
char *life_classic_describe(const LifeClassic *classic);
char *life_classic_credit(const LifeClassic *classic);
