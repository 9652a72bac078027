/* Building loops. The body is traced once on placeholders, and becomes one node. If that fails, or
 * the arrays are split between ranks, it is built again for each trip. */
#ifndef WEFT_SRC_OPS_LOOP_H
#define WEFT_SRC_OPS_LOOP_H

#include <weft/types.h>

/* Each of these may be called several times, in a scope of its own. What they give must be
 * temporaries of that scope, or outlive the loop. `counter` is a weak integer; it and any carried
 * number may be a symbol (see src/graph/symbol.h). */
typedef wf_status loop_body(void *user, wf_array counter, const wf_array *carried,
                            wf_array *updated);
typedef wf_status loop_test(void *user, const wf_array *carried, wf_array *condition);

typedef struct loop_request {
    wf_context *context;        /* NULL if there are only numbers */
    wf_array start, stop, step; /* of a `for`, as in Python's range: weak integers */
    loop_test *test;            /* of a `while`; NULL for a `for` */
    loop_body *body;
    void *user;
    size_t count;
    /* "No array" for a value that the body sets without reading it first. */
    const wf_array *initial;
    const char *const *names; /* for messages; may be NULL */
} loop_request;

/* The results are temporaries. One stays "no array" if it was so and the loop is known to make no
 * trip. A failure's message is the callback's, if it was a callback that failed. */
wf_status loop_build(const loop_request *request, wf_array *results);

/* len(range(start, stop, step)), which is a symbol if a bound is. */
wf_array loop_count_trips(wf_array start, wf_array stop, wf_array step);

/* If the symbol counts 0, 1, 2, ... in a `for` that this thread is tracing, reads how far. */
struct node;
bool loop_find_trips(const struct node *symbol, int64_t *trips);

/* Whether the node stands for a value carried by a loop that this thread began to trace after
 * `older` was made. Earlier trips may then have built it on `older`. */
bool loop_carries_since(const struct node *array, const struct node *older);

#endif
