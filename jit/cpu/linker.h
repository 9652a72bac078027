/* Objects to callable kernels, through one ORC session for the process. */
#ifndef WEFT_JIT_CPU_LINKER_H
#define WEFT_JIT_CPU_LINKER_H

#include "jit/cpu/llvm_api.h"
#include "jit/cpu/workers.h"

typedef struct linked_kernel {
    task_function entry;
    LLVMOrcResourceTrackerRef tracker;
} linked_kernel;

wf_status linker_load(const text *object, linked_kernel **loaded);

/* Unmaps its code. */
void linker_unload(linked_kernel *loaded);

#endif
