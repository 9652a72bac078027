/* Runs steps on bare memory. It knows no node, and the caller provides every slot's memory. */
#ifndef WEFT_SRC_RUNTIME_EXECUTOR_H
#define WEFT_SRC_RUNTIME_EXECUTOR_H

#include "src/graph/block.h"
#include "src/plan/step.h"

/* If it is set, this thread calls it between launches, with no lock held. Any status but WF_OK
 * fails the evaluation as a failed launch would. */
extern _Thread_local wf_status (*executor_interruption)(void);

static inline wf_status executor_check_interruption(void)
{
    return executor_interruption ? executor_interruption() : WF_OK;
}

/* Compiles what the step needs, the first time. Any thread may prepare a step that others run. */
wf_status executor_prepare(device *owner, device_step *action);

/* For a prepared step. The executor itself takes no lock and allocates nothing. */
wf_status executor_run(device *owner, const device_step *action, const uint64_t *slots);

/* `memory` has the results' and then the operands'. */
wf_status executor_run_external(device *owner, const block *external, void *const *memory);

#endif
