/* Memory that graphs allocate. It gets its address when its node is made, and is dormant except
 * from the time that node runs until it is freed. */
#pragma once

#include "runtime/work.h"

CudaError pool_prepare_allocating(gsize bytes, Work *work);
CudaError pool_prepare_freeing(void *pointer, Work *work);
void pool_wake(Allocation *allocation);
