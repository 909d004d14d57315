/* Measures what a launch's lines ask of memory. */
#pragma once

#include "runtime/launch.h"

/* Before the launch is made. Memory is left as it was. */
void traffic_measure(Running *running);
