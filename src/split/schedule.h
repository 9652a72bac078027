/* What each rank computes and sends to evaluate a global trace. All ranks work out the same values
 * and stages, from global shapes alone.
 *
 * From the roots down, each node asks its operands for a window: some rows for each rank. Windows
 * pass through element-wise work and views, so only stored arrays send halos, and what lies
 * between stays fused. A stage is an exchange of halos, some kernels, and then a collective. */
#ifndef WEFT_SRC_SPLIT_SCHEDULE_H
#define WEFT_SRC_SPLIT_SCHEDULE_H

#include "src/graph/trace.h"
#include "src/split/ranks.h"
#include "src/split/share.h"
#include "support/arena.h"

enum { NO_WINDOW = -1 };

typedef enum window_source {
    WINDOW_COMPUTED, /* from the operands' windows */
    WINDOW_STORED,   /* an earlier evaluation's */
    WINDOW_SLICED,   /* from the node's own rows, which are operand 0 */
    WINDOW_FETCHED   /* the same, but some rank needs another's */
} window_source;

/* One node of the trace, in one window. */
typedef struct window {
    node *array;
    int32_t position;
    const span *rows; /* for each rank; NULL if the node is replicated */
    window_source source;
    int32_t operands[NODE_MAX_OPERANDS], operand_count;
    int32_t next;     /* of the same node */
    bool is_stored;   /* the node keeps it, so these are the node's own rows */
    bool combines;    /* until its stage's collective, it is a partial result */
    int32_t stage;    /* in which it is built */
    int32_t needed;   /* the last stage that builds on it */
    wf_array local;   /* from the first of those stages to the last */
    wf_array extreme; /* beside the partial result of argmin or argmax, the values found */
} window;

/* Rows of a stored window that go to another rank, or come from one. */
typedef struct transfer {
    int32_t stage, window;
    bool is_incoming;
    int peer;
    span rows;
    size_t offset; /* among all the bytes that go the same way in this stage */
} transfer;

typedef struct schedule {
    ranks *team;
    LIST(window) windows;
    LIST(int32_t) order;      /* operands first */
    LIST(transfer) transfers; /* by stage, direction, peer, window and row */
    int32_t stage_count;
    int32_t *item_needed; /* the last stage for each item of the trace */

    /* Room for running a stage, which must not allocate from the arena. */
    wf_array *roots;
    size_t *peer_offsets[2];
} schedule;

void schedule_create(arena *scratch, const trace *global, schedule *created);

/* This rank's rows. */
static inline span schedule_rows(const schedule *plan, const window *of)
{
    return of->rows ? of->rows[plan->team->link.rank] : (span){0, 1};
}

static inline size_t window_bytes(const window *of, int64_t rows)
{
    return node_bytes(of->array) / (size_t)of->array->layout->work.extent * (size_t)rows;
}

#endif
