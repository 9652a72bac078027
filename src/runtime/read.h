/* Results that stay on the device, for interoperation. */
#ifndef WEFT_SRC_RUNTIME_READ_H
#define WEFT_SRC_RUNTIME_READ_H

#include "jit/device.h"

/* Evaluates, and gives a new reference to row-major data that is not borrowed memory. */
wf_status array_evaluated_buffer(const char *caller, wf_array array, buffer **retained);

/* Evaluates into a buffer of exactly the array's size, which no source of the array overlaps. */
wf_status array_evaluate_into(wf_array array, buffer *destination);

#endif
