#ifndef WEFT_SRC_OPS_SORT_CALL_H
#define WEFT_SRC_OPS_SORT_CALL_H

#include <weft/types.h>

/* Sorts along the last axis, by a call. The elements are real, and of 4 or 8 bytes. */
wf_array sort_call_apply(wf_array rows, bool descending, bool gives_positions);

#endif
