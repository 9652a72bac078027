/* A plan: the steps that evaluate a trace. It depends on the trace's words alone, so it serves
 * every trace that has the same.
 *
 * Entries are positions in the trace, and after those the planner's own intermediates. An entry's
 * memory is in the slot of the same number. The slots after those hold the kernels' numbers. */
#ifndef WEFT_SRC_PLAN_PLAN_H
#define WEFT_SRC_PLAN_PLAN_H

#include "src/graph/trace.h"
#include "src/plan/step.h"
#include "support/arena.h"

enum { NO_ENTRY = -1 };

typedef enum cut_reason {
    CUT_NONE,
    CUT_ASKED,
    CUT_SEGMENT,
    CUT_KEPT,
    CUT_UNFUSED,
    CUT_PARTIAL,
    CUT_PRIVATE_BINS,
    CUT_REPEATED,
    CUT_PARALLEL,
    CUT_GATHERED,
    CUT_SCAN,
    CUT_TILE,
    CUT_PACKED,
    CUT_TRANSPOSE,
    CUT_COLUMNS,
    CUT_FLATTENED,
    CUT_KERNEL_FULL,
    CUT_UPDATE,
    CUT_UPDATE_BASE,
    CUT_OVERLAP,
    CUT_BEFORE_UPDATE,
    CUT_CALL_RESULT,
    CUT_CALL_OPERAND,
    CUT_PASS,
    CUT_BLOCK,
    CUT_CARRIED
} cut_reason;

typedef struct plan_output {
    int32_t entry;
    int32_t reuses; /* an entry whose buffer it may take over */
    bool direct;    /* goes to the root's destination */
    cut_reason reason;
    size_t bytes;
    wf_shape shape;
} plan_output;

/* The node of `entry` takes the data of `from`, which is itself or an equal entry. */
typedef struct plan_commit {
    int32_t entry, from;
} plan_commit;

/* A step, with the memory that it needs beforehand and what becomes of that afterwards. An update
 * is a copy and then a kernel, and both list the same output. A call lists its workspace last. */
typedef struct plan_step {
    device_step action;
    int32_t output_count, commit_count, retired_count;
    const plan_output *outputs;
    const plan_commit *commits;
    const int32_t *retired; /* the entries that no later step needs */
} plan_step;

/* A slot that takes the value of a NODE_SCALAR. */
typedef struct plan_scalar {
    int32_t slot, entry;
} plan_scalar;

typedef struct plan {
    cache_item item;
    arena_result *memory;
    int32_t entry_count, number_count, scalar_count, step_count;
    const uint64_t *numbers; /* what the slots after the entries' hold, but for the scalars */
    const plan_scalar *scalars;
    double peak_bytes; /* the most by which it raises the memory in use */
    plan_step *steps;
} plan;

wf_status plan_create(const trace *captured, const target *device_traits, plan **created);

/* Accepts NULL. */
static inline void plan_release(plan *ended)
{
    cache_item_release(ended ? &ended->item : NULL);
}

#endif
