// Evaluates an expression by interpreting its steps, one thread for each argument.
//
// This is what runs on the emulator, and on a card where NVRTC is missing. No compiler has seen
// the expression, so whatever is to be fused or flushed is already marked in the steps.
#include "kernel.cuh"

#include "interpreter.h"

// `work` has room for every step of every thread, and is the trace of the run afterwards.
__global__ void evaluate(const FormulaStep *steps, int step_count, const Slot *inputs,
                         const double *arguments, int count, Slot *work, Slot *results)
{
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= count)
        return;
    Slot *slots = work + (size_t)index * step_count;
    for (int i = 0; i < step_count; i++)
        slots[i] = inputs[i];
    steps_run(steps, step_count, slots, slot_of(arguments[index]));
    results[index] = slots[step_count - 1];
}

EXPORT_KERNEL(precision_evaluate, evaluate);
