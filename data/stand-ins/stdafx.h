/* Lockstep's stand-in for the header that Visual Studio puts in every new project. */
#pragma once

#include <stdio.h>
#include <tchar.h>
