#include "device/ptx/instructions/instructions.h"
const PtxOpcode ptx_async_opcodes[] = {{0}};
