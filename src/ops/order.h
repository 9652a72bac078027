/* What the operations that are built on sorting and searching share. Temporaries belong to the
 * caller's scope. */
#ifndef WEFT_SRC_OPS_ORDER_H
#define WEFT_SRC_OPS_ORDER_H

#include <weft/lifetime.h>

enum { ORDER_LONGEST_NETWORK = 32 };

/* The first refuses a number, the second what is complex, and the third either. */
wf_status order_check_array(const char *caller, wf_array array);
wf_status order_check_real(const char *caller, wf_array given);
wf_status order_check(const char *caller, wf_array array);

/* Whether it is an array of one axis. `role` names it in the message. */
wf_status order_check_line(const char *caller, const char *role, wf_array array);

/* numpy.result_type of two arrays. */
wf_dtype order_common_type(wf_array first, wf_array second);

/* Ends the scope with `result`, or with the failure, in the caller's name. */
wf_array order_finish(const char *caller, wf_scope scope, wf_status status, wf_array result);

/* The order statistics of the last axis, which has at most ORDER_LONGEST_NETWORK elements, as one
 * array for each. They are element-wise work. One NaN makes them all NaN. */
void order_statistics(wf_array rows, wf_array *statistics);

#endif
