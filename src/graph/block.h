/* A block is a loop, or a function of the caller's, with any number of operands and results. Its
 * head is a NODE_BUNDLE, and each result is a NODE_RESULT of the head. A bundle has up to two of
 * the block's operands, and then a further bundle if there are more.
 *
 * A loop's results are what it carries. Its body has these inputs and outputs:
 *
 *   inputs:  the carried values; the block's operands after the first
 *   outputs: their initial values; their values after a trip; for a `while`, the condition before
 *            a trip, and whether that holds anywhere
 *
 * A loop's first operand is a number of trips: those of a `for`, or the most for a `while`. */
#ifndef WEFT_SRC_GRAPH_BLOCK_H
#define WEFT_SRC_GRAPH_BLOCK_H

#include "src/graph/call.h"
#include "src/graph/routine.h"

#include <weft/function.h>

typedef enum block_kind { BLOCK_FOR, BLOCK_WHILE, BLOCK_EXTERNAL } block_kind;

enum { BLOCK_IDENTITY_WORDS = 6, BLOCK_MOST_EXTERNAL = 64 /* operands and results together */ };

typedef struct block {
    block_kind kind;
    int32_t operand_count, result_count;
    bool counts; /* the last carried value is 0, 1, 2, ..., and has no result node */
    routine *body;
    wf_external_function *run;
    void *user;

    /* A block runs once for all its results. Their data waits here until their nodes take it. */
    pthread_mutex_t lock;
    bool has_run;
    struct block_result {
        array_type type;
        buffer *data;
        atomic_bool is_released; /* its node has gone, so it need not be stored */
    } results[];
} block;

/* The caller fills in the results' types. Takes its own reference to the body. NULL if memory ran
 * out. */
block *block_create(const block *fields);

/* One that has not run. */
block *block_copy(const block *original);
void block_free(block *ended); /* accepts NULL */

const char *block_name(block_kind kind);

/* Equal for blocks that do the same, if their bodies have the same words. */
void block_identify(const block *of, int64_t words[BLOCK_IDENTITY_WORDS]);

/* Adds a node for each result to `results`. Takes the block, even on failure. */
wf_status block_apply(wf_context *context, block *applied, node *const *operands,
                      node_list *results);

/* Adds the head's operands to the list. */
wf_status block_list_operands(const node *head, node_list *operands);

/* Whether a kernel can be passed its value, with no evaluation. */
static inline bool node_is_scalar(const node *array)
{
    return array->kind == NODE_SCALAR || array->kind == NODE_CONSTANT;
}

typedef enum loop_output { LOOP_INITIAL, LOOP_UPDATED, LOOP_CONDITION } loop_output;

static inline const int32_t *loop_outputs(const block *loop, loop_output which)
{
    return loop->body->outputs.items + (ptrdiff_t)which * loop->result_count;
}

/* replay_begin for a loop's body, with its inputs set. `carried` may be NULL. */
wf_status loop_replay(replay *begun, const block *loop, node *const *operands,
                      node *const *carried);

/* For each of the body's items, whether it changes from trip to trip. The caller frees it. NULL if
 * memory ran out. */
bool *loop_find_varying(const block *loop);

wf_status loop_report_limit(int64_t trips);
wf_status loop_report_unknown_trips(void);

#endif
