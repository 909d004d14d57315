/* Lockstep's stand-in for the older name of helper_math.h. */
#include <helper_math.h>
