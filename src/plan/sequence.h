/* A loop as one kernel. Each element of the kernel's domain makes all the trips by itself, with
 * what it carries in registers. That suits a loop whose body is element-wise, and a recurrence,
 * which also writes one place along an axis at each trip and reads the few before it. */
#ifndef WEFT_SRC_PLAN_SEQUENCE_H
#define WEFT_SRC_PLAN_SEQUENCE_H

#include "src/plan/plan.h"

/* Positions in a trace of the loop's body. */
typedef struct sequence_request {
    int32_t count;
    bool counts; /* as in a block */
    const int32_t *carried, *initial, *updated;
    const bool *is_wanted; /* whether each is stored */
    int32_t condition;     /* of a `while`; or NO_ENTRY */
    int32_t trips;         /* a NODE_SCALAR */
} sequence_request;

/* `*created` is NULL if the loop does not suit. The plan commits each result to its carried entry.
 * To the entry of a `while`'s trips it commits a bool, which it sets at the limit. */
wf_status plan_create_sequence(const trace *captured, const sequence_request *loop,
                               const target *device_traits, plan **created);

#endif
