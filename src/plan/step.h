/* A step is one piece of work for a device. It names what it reads and writes by slot: a position
 * in an array of 64-bit words, each a buffer's address or handle, or a number in its low bytes. */
#ifndef WEFT_SRC_PLAN_STEP_H
#define WEFT_SRC_PLAN_STEP_H

#include "src/graph/call.h"

enum { NO_SLOT = -1, STEP_MAX_PARAMETERS = 512 };

typedef enum step_kind { STEP_KERNEL, STEP_COPY, STEP_CALL } step_kind;

typedef struct kernel_step {
    const kernel *description;
    _Atomic(compiled_kernel *) compiled; /* NULL until the step is first prepared */
    const int32_t *arguments;            /* a slot for each parameter */
    int64_t tasks, work, bytes;          /* as in a launch */
} kernel_step;

/* Does nothing if the two slots hold the same memory. */
typedef struct copy_step {
    int32_t to, from;
    size_t bytes;
} copy_step;

typedef struct call_step {
    const call_site *site;
    int32_t operands[CALL_MAX_OPERANDS], results[CALL_MAX_RESULTS];
    int32_t workspace; /* or NO_SLOT */
} call_step;

typedef struct device_step {
    step_kind kind;
    union {
        kernel_step kernel;
        copy_step copy;
        call_step call;
    };
} device_step;

#endif
