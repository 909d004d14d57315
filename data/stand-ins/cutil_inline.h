/* Lockstep's stand-in: its cutil.h holds what this header of the old SDK added too. */
#include <cutil.h>
