/* The values that a loop carries from trip to trip, whether it is traced or written out. */
#ifndef WEFT_SRC_OPS_CARRIED_H
#define WEFT_SRC_OPS_CARRIED_H

#include "src/ops/loop.h"

/* Held handles, numbers or "no array". */
typedef struct carried_values {
    const loop_request *request;
    wf_array *now, *next; /* one for each of the request's */
    wf_array condition;   /* of a `while`, as bool */
} carried_values;

/* Starts from the initial values. End it even if this fails. */
wf_status carried_begin(carried_values *begun, const loop_request *request);
void carried_end(carried_values *ended);

/* Holds `value` in place of what `*place` held. */
wf_status carried_replace(wf_array *place, wf_array value);

/* Sets `condition` from `now`. */
wf_status carried_test(carried_values *values);

/* Sets `next` from `now`. Under a condition of several elements, each element for which it fails
 * keeps its value. An array that would change its type or shape is an error. */
wf_status carried_advance(carried_values *values, wf_array counter);

/* loop_unrolled.c: builds or runs a loop one trip at a time. `remark` is for its plan. */
wf_status loop_unroll(const loop_request *request, const char *remark, wf_array *results);

#endif
