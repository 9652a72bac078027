/* A plan: the launches that evaluate a trace. It depends on the trace's words alone, so it serves
 * every trace that has the same. Entries are positions in the trace, and after those the
 * planner's own intermediates. */
#ifndef WEFT_SRC_PLAN_PLAN_H
#define WEFT_SRC_PLAN_PLAN_H

#include "jit/product.h"
#include "src/graph/trace.h"
#include "support/arena.h"

enum { NO_ENTRY = -1, PLAN_MAX_PARAMETERS = 512 };

typedef enum cut_reason {
    CUT_NONE,
    CUT_ASKED,
    CUT_SEGMENT,
    CUT_KEPT,
    CUT_UNFUSED,
    CUT_PARTIAL,
    CUT_REPEATED,
    CUT_PARALLEL,
    CUT_GATHERED,
    CUT_KERNEL_FULL,
    CUT_UPDATE,
    CUT_UPDATE_BASE,
    CUT_OVERLAP,
    CUT_BEFORE_UPDATE,
    CUT_PRODUCT,
    CUT_FACTOR
} cut_reason;

typedef struct plan_output {
    int32_t entry;
    int32_t reuses;    /* an entry whose buffer it may take over */
    int32_t starts_as; /* an entry whose contents it needs, since the kernel writes only part */
    bool direct;       /* goes to the root's destination */
    cut_reason reason;
    size_t bytes;
    wf_shape shape;
} plan_output;

/* The node of `entry` takes the data of `from`, which is itself or an equal entry. */
typedef struct plan_commit {
    int32_t entry, from;
} plan_commit;

typedef struct plan_step {
    const kernel *description; /* NULL for a product, whose `bindings` are its two operands */
    matrix_product product;
    _Atomic(program *) compiled; /* NULL until the step first runs */
    const int64_t *bindings;     /* for each parameter: its value if TYPE_INDEX, else its entry */
    int64_t tasks, work, bytes;
    int32_t output_count, commit_count, retired_count;
    const plan_output *outputs;
    const plan_commit *commits;
    const int32_t *retired; /* the entries that no later step needs */
} plan_step;

typedef struct plan {
    cache_item item;
    arena_result *memory;
    int32_t entry_count, step_count;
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
