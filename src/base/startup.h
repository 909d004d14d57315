#pragma once

/* Adopts the user's locale and finds the translations. The first call of every program. */
void startup(void);
