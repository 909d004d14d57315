/* Measures what a launch's lines ask of memory. */
#include "runtime/traffic/traffic.h"

void traffic_measure(Running *running)
{
}
