/* The headers that small programs use, for an #include whose name a web page has eaten. */
#pragma once

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#ifdef __cplusplus
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
#endif
