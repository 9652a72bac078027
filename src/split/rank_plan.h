/* What each rank computes and sends to evaluate a global trace. All ranks work out the same values
 * and supersteps, from global shapes alone.
 *
 * From the roots down, each node asks its operands for a region: some rows for each rank. Regions
 * pass through element-wise work and views, so only stored arrays send halos, and what lies
 * between stays fused. A superstep is an exchange of halos, some kernels, and then a collective. */
#ifndef WEFT_SRC_SPLIT_RANK_PLAN_H
#define WEFT_SRC_SPLIT_RANK_PLAN_H

#include "src/graph/trace.h"
#include "src/split/communicator.h"
#include "src/split/layout.h"
#include "support/arena.h"

enum { NO_REGION = -1 };

typedef enum region_source {
    REGION_COMPUTED, /* from the operands' regions */
    REGION_STORED,   /* an earlier evaluation's */
    REGION_SLICED,   /* from the node's own rows, which are operand 0 */
    REGION_FETCHED   /* the same, but some rank needs another's */
} region_source;

/* One node of the trace, in one region. */
typedef struct region {
    node *array;
    int32_t position;
    const row_range *rows; /* for each rank; NULL if the node is replicated */
    region_source source;
    int32_t operands[NODE_MAX_OPERANDS], operand_count;
    int32_t next;      /* of the same node */
    bool is_stored;    /* the node keeps it, so these are the node's own rows */
    bool combines;     /* until its superstep's collective, it is a partial result */
    int32_t superstep; /* in which it is built */
    int32_t needed;    /* the last superstep that builds on it */
    wf_array local;    /* from the first of those supersteps to the last */
    wf_array extreme;  /* beside the partial result of argmin or argmax, the values found */
} region;

/* Rows of a stored region that go to another rank, or come from one. */
typedef struct transfer {
    int32_t superstep, region;
    bool is_incoming;
    int peer;
    row_range rows;
    size_t offset; /* among all the bytes that go the same way in this superstep */
} transfer;

typedef struct rank_plan {
    communicator *ranks;
    LIST(region) regions;
    LIST(int32_t) order;      /* operands first */
    LIST(transfer) transfers; /* by superstep, direction, peer, region and row */
    int32_t superstep_count;
    int32_t *item_needed; /* the last superstep for each item of the trace */

    /* Room for running a superstep, which must not allocate from the arena. */
    wf_array *roots;
    size_t *peer_offsets[2];
} rank_plan;

void rank_plan_create(arena *scratch, const trace *global, rank_plan *created);

/* This rank's rows. */
static inline row_range rank_plan_rows(const rank_plan *plan, const region *of)
{
    return of->rows ? of->rows[plan->ranks->link.rank] : (row_range){0, 1};
}

static inline size_t region_bytes(const region *of, int64_t rows)
{
    return node_bytes(of->array) / (size_t)of->array->layout->work.extent * (size_t)rows;
}

#endif
