#ifndef WEFT_SRC_OPS_SCAN_H
#define WEFT_SRC_OPS_SCAN_H

#include "codegen/operation.h"

#include <weft/weft.h>

/* A scan in the values' own type, which is not a 16-bit float. The axis must be valid. */
wf_array scan_create(const char *caller, operation which, wf_array values, int64_t axis);

wf_array scan_slice_along(wf_array array, int axis, wf_index range);

#endif
