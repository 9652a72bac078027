/* A function of one array that is composed of other operations, but has a gradient rule of its own
 * because the chain rule through its parts would overflow or cancel. Its argument and its result
 * are each marked by a node that changes no value. The marks are temporaries. */
#ifndef WEFT_SRC_OPS_COMPOSITE_H
#define WEFT_SRC_OPS_COMPOSITE_H

#include "src/graph/node.h"

typedef enum composite_kind {
    COMPOSITE_CUBE,
    COMPOSITE_FOURTH_POWER,

    /* These keep the reduced axes. */
    COMPOSITE_VARIANCE,
    COMPOSITE_DEVIATION,
    COMPOSITE_NAN_MINIMUM,
    COMPOSITE_NAN_MAXIMUM,

    COMPOSITE_SECH
} composite_kind;

/* The attributes of a node that has ROLE_COMPOSITE_RESULT. */
typedef struct composite {
    int64_t kind;
    int64_t skips_nan;
    double correction;
} composite;

/* A gradient looks for this mark by going down from the result, at each node to the first operand
 * that depends on the argument. Other uses of the argument need no mark. */
wf_array composite_mark_argument(wf_array argument);
wf_array composite_mark_result(wf_array result, composite function);

/* A float's cube or fourth power, as two products. These are the marks too, so they add no node. */
wf_array composite_power(wf_array base, composite_kind power);

composite composite_of(const node *result);

/* The same floats, which the planner stores. It ends one pass of an algorithm of several. */
wf_array composite_store(wf_array array);

#endif
