#ifndef WEFT_SRC_RUNTIME_BLOCKS_H
#define WEFT_SRC_RUNTIME_BLOCKS_H

#include "src/graph/trace.h"

/* Evaluates the results of each loop and external function beneath the roots. The planner never
 * meets one: what is left is an ordinary graph. */
wf_status blocks_evaluate(size_t count, const trace_root *roots);

#endif
