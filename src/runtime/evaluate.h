#ifndef WEFT_SRC_RUNTIME_EVALUATE_H
#define WEFT_SRC_RUNTIME_EVALUATE_H

#include "src/graph/trace.h"

/* Afterwards each root either has data, or was written to its destination. */
wf_status evaluate_once(size_t count, const trace_root *roots);

/* The same, but if memory runs out, reclaims what it can and tries once more. */
wf_status evaluate(size_t count, const trace_root *roots);

#endif
