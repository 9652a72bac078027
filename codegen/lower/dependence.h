/* Where, and in what order, a description's values can be computed. */
#ifndef WEFT_CODEGEN_LOWER_DEPENDENCE_H
#define WEFT_CODEGEN_LOWER_DEPENDENCE_H

#include "codegen/kernel.h"
#include "support/arena.h"

/* Beside the loops' bits: a value that belongs to one task. */
#define IN_TASK (UINT64_C(1) << KERNEL_MAX_LOOPS)

typedef struct dependence {
    uint64_t loops; /* that must be open */
    /* How many stages, one after another, it waits for. The results of a stage that have the same
     * phase come from one pass over its loops. */
    int32_t phase;
    bool varies;     /* from lane to lane */
    bool needs_load; /* it varies, and is not simply an index or a load at one */
} dependence;

/* One for each value. */
const dependence *dependence_analyse(arena *scratch, const kernel *description);

#endif
