#include "device/ptx/instructions/instructions.h"
const PtxOpcode ptx_tensor_opcodes[] = {{0}};
