#include "device/ptx/instructions/instructions.h"
const PtxOpcode ptx_texture_opcodes[] = {{0}};
