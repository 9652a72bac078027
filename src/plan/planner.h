/* The planner's working state, and its passes in the order that they run.
 *
 * Fusion walks the graph from the roots down. Each kernel, here a group, asks its entries'
 * operands for elements at index expressions of its own loops. When an entry's turn comes, all the
 * requests for it are known, so the cost of answering them inline can be weighed against that of
 * storing it. Groups are numbered as they are founded, and run in the reverse order. */
#ifndef WEFT_SRC_PLAN_PLANNER_H
#define WEFT_SRC_PLAN_PLANNER_H

#include "src/plan/index.h"
#include "src/plan/sequence.h"

enum {
    NO_LOOP = -1,
    NO_ROW = -2,
    SHORT_AXIS = 8,
    LONG_CHAIN_COST = 15,      /* of a maths function, which is many steps in a row */
    SHORTEST_SPLIT_ROW = 2048, /* in a shorter one, the ends are too large a part to run slowly */
    LONGEST_UNROLLED = 9,      /* a reduction, or an axis whose elements share work */
    LONGEST_STACK = 16         /* an unrolled axis whose elements come from different updates */
};

/* A kernel has a plain version for the side of a boundary where this share of the elements lie. */
#define USUAL_SHARE 0.75

typedef struct group group;
typedef struct scheduler scheduler;

typedef struct usage {
    double share; /* of the elements, how many need it; see INTERIOR_SHARE */
    /* Beneath an update or in a halo, the index may be out of range where nothing uses the value.
     * It is clamped before it reaches memory. */
    bool may_stray;
} usage;

#define USED_EVERYWHERE ((usage){1, false})

/* What a request is in a kernel that makes a loop's trips, apart from what its entry is. */
typedef enum loop_part {
    PART_NONE,
    PART_SAME,  /* as its operand */
    PART_TRIP,  /* the trip's number, which is the form in `address` */
    PART_CARRY, /* these three are as the kernel's values of the same names */
    PART_NEXT,
    PART_WHILE
} loop_part;

/* One group's need for one entry at one index. */
typedef struct request {
    int32_t entry;
    group *owner;
    form_id index[WF_MAX_RANK];
    uint64_t loops; /* that the index depends on */
    bool indirect;  /* the index depends on data */
    usage used;
    int32_t number;       /* in its group */
    struct request *next; /* for the same entry */

    bool is_load;
    form_id address;              /* of a load */
    struct group_store *producer; /* of a load from a local buffer */
    access_schedule access;
    int64_t prefetch; /* CPU: how many elements ahead of a load, or 0 */
    form_id guard; /* of an update: where it is 0, operand 0 is chosen, and elsewhere operand 1 */
    int32_t stage; /* of a reduction that is a loop; otherwise 0 */
    int32_t operand_count;
    struct request **operands;
    loop_part part;
    bool is_uniform; /* a carry of one element */
    int32_t value;   /* in the kernel's description */

    /* The same in the interior of the stage that was looked at last; see interior.c. */
    struct request *interior;
    struct request *interior_term; /* of a reduction: operand 0 in its own stage's interior */
} request;

/* A library call, which its results' entries share. */
typedef struct planned_call {
    call_site site;
    int32_t first; /* the result that comes first in the order */
    int32_t outputs[CALL_MAX_RESULTS + 1], output_count; /* the results, then any workspace */
} planned_call;

/* The axis that a scan runs along, and how far it runs before it starts again. */
typedef struct scan_order {
    int64_t axis, window; /* the window is 0 if there is no scan */
} scan_order;

static inline bool scan_order_equal(scan_order first, scan_order second)
{
    return first.axis == second.axis && first.window == second.window;
}

typedef struct entry {
    record node;                         /* as traced */
    int32_t operands[NODE_MAX_OPERANDS]; /* each the first of its equals */
    const int64_t *extents, *attributes;
    int64_t size;
    int32_t canonical, next_equal;
    uint16_t flags;      /* its own and its equals' */
    double cost;         /* of one element, if everything beneath it is inline */
    double traffic;      /* the bytes that such an element reads */
    bool has_short_rows; /* a reduction over a short last axis may be fused into it */
    bool breaks_rows;    /* beneath it, some load does not run on from one row into the next */
    bool has_reduction;  /* any reduction may be, for each of its elements */
    bool is_updated;     /* it is the base of an update in place */
    bool is_in_place;    /* an update or scatter whose kernel writes only what it changes */
    int32_t pieces;      /* of an update that is not in place: the updates that it chooses among */
    bool follows_step;   /* an update of most of an array, or a later one of the same array */
    int32_t users;
    int32_t chain;  /* the most costly operations, one above another, that may be fused into it */
    int32_t passes; /* the most reductions, one above another, that may be fused into it */
    int32_t visit;  /* the last estimate to count it */
    uint32_t reduced_axes;   /* a bit for each that a reduction above it runs along */
    int32_t traced_operands; /* how many of `node.operands` are the trace's */
    int64_t private_copies;  /* of a scatter's bins; or 0 */
    int32_t matrix;     /* the array that it is made from element by element, or by reducing that */
    int32_t row_matrix; /* the same for a reduction along rows beneath it; or NO_ENTRY */
    int32_t band;       /* of a reduction down columns: the rows that a step takes; see bands.c */
    bool follows_columns; /* it is, or needs, a reduction down columns */
    /* For each axis, the cost of the work for one element that is the same all along that axis.
     * It is infinite for a stack, which is a choice by position unless it is unrolled. */
    double shared_cost[WF_MAX_RANK];
    scan_order scan;   /* its own, or that of a scan that may be fused into it */
    bool is_exclusive; /* a scan that leaves each element out of its own total */
    cut_reason forced;
    bool stays_stored, stays_tiled; /* a first pass of fusion has shown that this pays */
    const planned_call *call;       /* of a NODE_CALL */

    /* Decided afresh by each attempt at fusion. */
    request *requests;
    cut_reason stored;
    int32_t group;
    int32_t lowest_group; /* that it may be stored by */
} entry;

typedef struct loop_schedule {
    int64_t tile; /* 0 if it is not tiled */
    bool has_constant_tile, has_constant_extent;
} loop_schedule;

typedef struct group_loop {
    int64_t extent;
    form_id variable;
    form_id limit;      /* a last window can be shorter than the extent; or NO_FORM */
    double mean_extent; /* allowing for that */
    int32_t stage;
    bool merged; /* into the loop inside it */
    /* In a stage at AT_TILE: the loop of stage 0 whose tile it covers, and the steps it adds. */
    int32_t follows, halo;
    loop_schedule schedule;
} group_loop;

typedef struct group_stage {
    int32_t anchor; /* the loop that it runs inside */
    int32_t parent;
    int32_t loops[WF_MAX_RANK], loop_count; /* outermost first */
    bool scans;
    stage_schedule schedule;
    form_id edge; /* 0 where a vector is in the interior; FORM_ZERO if there is no such version */
} group_stage;

typedef struct group_store {
    int32_t entry; /* unless it goes to a local buffer */
    request *value;
    form_id address; /* NO_FORM for a reduction that accumulates in its buffer */
    int32_t reuses;
    bool is_per_row; /* it is outside the row's loops */
    int32_t copy;    /* an output has a store for each copy of an unrolled axis */
    int32_t stage, local;
    int32_t last_reader; /* AT_TILE: the lowest stage that loads it */
    access_schedule access;
    struct group_store *interior; /* or NULL */
    int32_t described;            /* its value in the description, plus one; or 0 */
} group_store;

/* Each step of a kernel's loops computes `copies` neighbouring elements along `axis`, whose
 * extent is a multiple of that. */
typedef struct unrolling {
    int32_t axis, copies;
} unrolling;

struct group {
    int32_t number;
    const planned_call *call; /* if there is one, the group has neither requests nor a kernel */
    int32_t update;           /* the update or scatter that it performs, or NO_ENTRY */
    int rank;
    const int64_t *extents;
    int64_t size;
    form_id identity[WF_MAX_RANK]; /* the element that the first copy computes */
    unrolling unrolled;
    scan_order scan; /* if there is one, the last output loop runs along a window */
    index_pool pool;
    LIST(request *) requests;
    LIST(group_store) stores;
    LIST(group_store *) tile_stores; /* of the stages at AT_TILE */
    LIST(request *) loop_results;    /* each PART_NEXT and PART_WHILE */
    int64_t fused_extent;            /* of a last axis that shares a loop; otherwise 0 */
    int32_t leaves;                  /* requests that are, or may become, parameters */
    bool has_unrolled;
    int32_t band, matrix; /* as in the entry that founded it */
    bool is_staggered;    /* its outputs may be a little smaller than its loops */

    /* The output's loops come first, and are stage 0 until scheduling splits off a row. */
    LIST(group_loop) loops;
    LIST(group_stage) stages;
    int32_t output_loops;
    int32_t row_anchor; /* the last loop outside a row; NO_ROW if no reduction is hoisted */

    /* Found before scheduling. */
    int32_t store_stage;
    double iterations, work;

    /* The schedule, with those of the loops, the stages and the accesses. */
    target device; /* with its own size of block */
    thread_schedule threads;
    LIST(kernel_local) locals;
    bool is_specialised; /* it is worth a kernel of its own for even extents and small strides */
    int64_t tasks;

    const kernel *description;
    const int64_t *bindings; /* for each parameter: its value if TYPE_INDEX, else its entry */
};

static inline bool group_is_tiled(const group *owner)
{
    return owner->tile_stores.count > 0;
}

static inline bool group_is_sequence(const group *owner)
{
    return owner->stages.count > 1 && owner->stages.items[1].schedule.carries;
}

typedef struct planner {
    arena *scratch;
    target device;
    const scheduler *scheduler;
    bool fusion, is_looped;
    int32_t most_leaves;
    int32_t visits;
    int32_t traced; /* how many entries are the trace's */
    LIST(entry) entries;
    LIST(int32_t) order; /* the canonical entries, operands first */
    LIST(group *) groups;
} planner;

/* entries.c: reads the trace, merges equal nodes, and splits long reductions in two. */
void entries_read(planner *state, const trace *captured);

/* Adds an entry that the trace lacks, after those that are in the order so far. */
int32_t entries_add(planner *state, entry added);

/* scatter.c: makes a crowded scatter the finish of one into private copies of its bins. */
void scatter_privatise(planner *state, int32_t position);

/* A new group for a scatter, and what to add to its address to reach the element's own copy. */
group *scatter_create_group(planner *state, const entry *scatter, form_id *offset);

/* Whether the group is a scatter that one thread must make, all along its axis. */
bool scatter_is_serial(const planner *state, const group *owner);

/* estimate.c: what an entry would cost inline, from its operands' estimates. */
void estimate_entry(planner *state, entry *each);

/* The axis of operand `which` that moves with one of the entry's; or a negative number. */
int estimate_moving_axis(const entry *each, int which, const entry *source, int axis);

/* pack.c: marks the axes that are reduced, and then gives a product transposed copies to read. */
void pack_find_reduced_axes(const planner *state);
void pack_operands(planner *state, int32_t position);

/* revise.c: cuts the graph where a scheduled group reads memory out of order. Says whether it did.
 */
bool revise_cuts(const planner *state, const group *owner);

/* bands.c: finds the reductions down columns that can share a read with one along rows, and
 * afterwards orders them so that their kernels are founded first. */
void bands_find(planner *state);
void bands_order(planner *state);

/* calls.c: finds the results of each call, and adds entries for those that the trace lacks. */
void calls_gather(planner *state, const trace *captured);

/* How many elements of its operand one element of a NODE_REDUCE combines. */
int64_t entry_window(const entry *reduction);

static inline entry *entry_at(const planner *state, int32_t position)
{
    return &state->entries.items[position];
}

static inline size_t entry_bytes(const entry *of)
{
    return (size_t)of->size * (size_t)dtype_bytes(of->node.dtype);
}

/* fuse.c: decides what is stored, and fills the groups. */
void fuse_entries(planner *state);

/* What the requests for an entry add up to. */
typedef struct demand {
    int32_t requests, groups;
    int32_t last_group; /* the highest number, which runs first; -1 if there is no request */
    double elements;
    bool fits;
    cut_reason objection;
    bool was_tiled; /* set once they are answered */
} demand;

/* Whether a kernel may compute the entry once to store it, and again for each of its requests. */
bool fuse_can_repeat(const planner *state, group *owner, const entry *each);

/* store.c: gives the entry stores in a group, which it founds unless one can be joined. */
group *store_entry(planner *state, int32_t position, const demand *total);
void store_call(planner *state, const planned_call *call);

/* sequence.c: the one group for a loop, or NULL if it does not suit. Each output is an entry of its
 * own, whose `next_equal` is the one to commit it to. */
bool sequence_may_suit(const trace *captured);
group *sequence_create_group(planner *state, const sequence_request *loop);

/* domain.c: a new group, with loops over the elements of `space`. */
group *domain_create_group(planner *state, const entry *space, bool may_unroll);
form_id domain_add_loop(const planner *state, group *owner, int32_t stage, group_loop added);
void domain_element(group *owner, int32_t copy, form_id *index);

/* update.c: updates, which are either written in place or computed as a choice of two values. */
void update_choose_form(planner *state, entry *update);

/* How many positions an update writes along one of its axes. */
int64_t update_written_extent(const planner *state, const entry *update, int axis);

/* Where an index falls in an update's values, and a guard that is 0 if it falls within them. */
form_id update_locate(const planner *state, const request *asked, form_id *in_values);

/* Whether a CPU would divide in every lane to make the choice, as it must beneath a reshape. */
bool update_choice_divides(const planner *state, const request *asked);

/* Changes the form of the updates that fusion has shown to be poor. Says whether any changed. */
bool update_revise(planner *state);

/* Whether writing the group's store over `source` could change what the group reads from it. */
bool update_reads_clash(const planner *state, const group *owner, const group_store *store,
                        int32_t source);

/* tile.c: whether the group's requests for the entry could be answered from a tile of it. */
bool tile_is_possible(const planner *state, group *owner, const entry *each);

/* Answers them so, and adds the request that fills the tile. False if it is not possible. */
bool tile_entry(planner *state, group *owner, int32_t position);

/* A request that fewer elements than this need is left out of a loop's interior. */
#define INTERIOR_SHARE 0.0625

/* Makes an entry be stored, in a buffer of Weft's own. */
void entry_force(entry *each, cut_reason reason);

/* group.c: one kernel in the making. */
request *group_request(planner *state, group *owner, int32_t wanted, const form_id *index,
                       usage used);

/* Whether the entry is a reduction that runs as a loop. */
bool group_needs_stage(const planner *state, const entry *each);

/* Hoisting a reduction out of the loops after `anchor` leaves only rows to run side by side. */
bool group_rows_suffice(const planner *state, const group *owner, int32_t anchor);

/* The loop that a request would be computed in, and how many times that loop's body runs. */
int32_t group_anchor(const planner *state, const request *asked);
double group_trips(const group *owner, int32_t loop);

/* Why an entry must not be computed inline for this request, whatever it costs; or CUT_NONE. */
cut_reason group_objection(const planner *state, const request *asked);

bool group_has_room(const planner *state, const group *owner, const entry *added, int32_t requests);
void group_answer_inline(planner *state, request *asked);
void group_answer_by_load(const planner *state, request *asked);

/* Where a view, update, gather or scatter takes an index, in its operand 0. */
void group_follow_index(planner *state, group *owner, const entry *through, const form_id *index,
                        form_id *followed);

static inline int64_t smaller(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static inline int64_t larger(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

static inline int32_t largest_factor(int64_t extent, int32_t most)
{
    while (extent % most != 0)
        most--;
    return most;
}

/* Below this many iterations, kernels come in as few classes as they can. */
enum { LARGE_ITERATIONS = 32768 };

/* describe.c: fills a group's description and bindings. False if the device cannot take them. */
bool describe_group(const planner *state, group *owner);

#endif
