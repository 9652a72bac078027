/* The schedulers, which make every choice of how a kernel's loops run. Their choices are data: the
 * members named `schedule` and `access` in a group, and the order of each stage's loops. describe.c
 * copies those into the description, and codegen/schedule.h says what each means. */
#ifndef WEFT_SRC_PLAN_SCHEDULE_H
#define WEFT_SRC_PLAN_SCHEDULE_H

#include "src/plan/loops.h"

enum { LOCAL_BYTES = 65536, LONGEST_TILE_ROW = 2048, LONGEST_KEPT_ROW = 4096, MOST_LANES = 64 };

enum { MOST_TILED_LOOPS = 4 };

/* For kernels with stages at AT_TILE. */
typedef struct tile_limits {
    double bytes, points;         /* the most in the local buffers, and in a tile */
    double most_overhead;         /* of a tile with its halo, over the tile */
    double cost;                  /* of keeping one element, beside the loads */
    int64_t smallest_kernel;      /* in elements */
    int64_t width_unit, row_unit; /* the last two sides are multiples of these */
    int64_t pitch_unit;           /* and so are the rows of a local buffer */
    int64_t run_cost;             /* of starting a row in memory, in elements */
} tile_limits;

struct scheduler {
    /* What fusion must know of the device. */
    double byte_cost;       /* of moving one through memory, in additions */
    size_t cached_bytes;    /* an array this small costs much less */
    double fewest_parallel; /* elements or rows that keep it busy */
    bool scatters_in_order; /* it has no atomics, so the values that may meet share a task */
    tile_limits tiles;

    /* These shape the loops, so fusion asks them as it goes. */

    /* How many elements each partial result should combine, as Halide's rfactor; `length` or more
     * for no split. It depends on the shape alone, so that a sum is always the same tree. */
    int64_t (*partial_length)(const entry *reduction, int64_t length);
    /* How many private copies of its bins a scatter should have; below 2 for none. */
    int64_t (*private_copies)(const entry *scatter, const entry *values);
    /* Whether a reduction of at most LONGEST_UNROLLED elements is written out, with no loop. */
    bool (*unrolls)(const entry *reduction);
    /* Whether a few rows under a reduction down columns stay in a cache that all do not fit. */
    bool (*suits_bands)(const entry *reduction);
    /* Which axis of a kernel's outputs is unrolled, so that its elements share their work. */
    unrolling (*unrolls_outputs)(const entry *space);
    /* Whether a kernel's innermost axis shares one loop with the axis before it. */
    bool (*fuses_last_axis)(const entry *space, int64_t extent);

    /* Orders, tiles and vectorises the loops of a finished group. */
    void (*arrange)(loop_nest *nest);
};

extern const scheduler cpu_scheduler, gpu_scheduler, scalar_scheduler;
const scheduler *scheduler_for(const target *traits);

/* What they have in common. */
typedef struct partial_sizes {
    int64_t enough_rows;                /* with this many, rows need no split */
    int64_t most_parts, column_results; /* down columns: the parts of each, and of all together */
    int64_t shortest;                   /* along rows: a part's length */
} partial_sizes;
int64_t schedule_partial_length(const entry *reduction, int64_t length, partial_sizes sizes);
bool schedule_suits_bands(const entry *reduction);
bool schedule_unrolls(const entry *reduction);
unrolling schedule_unrolls_outputs(const entry *space);
bool schedule_fuses_last_axis(const entry *space, int64_t extent);

/* Makes the loop its stage's innermost, in vectors. No stage inside or around it may have lanes,
 * and loops_can_vectorise must allow it. */
void schedule_vectorise(group *owner, int32_t loop, int32_t lanes);

/* GPU: has that many threads share each element of stage 0. They are neighbours, or are spread
 * evenly through the block. A scan in windows is shared by a whole block or not at all, since the
 * last window is shorter, and every thread of a block must reach each shuffle. */
void schedule_share(const loop_nest *nest, int32_t sharing, bool is_spread);

/* Gives a long stage's float sums a second accumulator, and says whether they have one. */
bool schedule_sums_in_blocks(group *owner, int32_t stage);

/* Each of these says whether it was legal, and otherwise changes nothing. */

/* GPU: makes the extent of a stage's one loop a constant, so that its steps can be unrolled. */
bool schedule_unroll(group *owner, int32_t stage);

/* GPU: has neighbouring threads that share the stage's one loop take neighbouring elements. */
bool schedule_interleave(group *owner, int32_t stage);

/* CPU: computes every child of stage 0 at AT_TILE_ROW. Tiles must then be no wider than
 * LONGEST_TILE_ROW. */
bool schedule_accumulate_rows(const loop_nest *nest);

/* CPU: computes the loads that run across stage 0's last loop at AT_TILE_TRANSPOSED, and sets the
 * tile's sides. */
bool schedule_transpose_tiles(const loop_nest *nest, int32_t height);

/* CPU: a value that a row's stores need, and that a reduction along the row computes first, is
 * stored in a local buffer by that reduction's stage. */
bool schedule_keep_row(const loop_nest *nest, request *asked);

/* CPU: makes a store bypass the caches, by peeling its loop if it is not aligned. */
bool schedule_stream(const loop_nest *nest, group_store *store);

/* Whether a load is one of those that schedule_transpose_tiles has moved. */
bool schedule_is_transposed(const request *load);

/* Runs the planner's scheduler, and then works out what follows from its choices: the tails, the
 * method of each access, and the number of tasks. */
void schedule_group(const planner *state, group *owner);

/* schedule_tile.c: chooses the sides of a tiled group's tile, and gives its local buffers their
 * addresses.
 */
void tile_lay_out(const loop_nest *nest);

/* Vectorises a tiled group's stage along stage 0's last loop, or on a GPU the one before it, with
 * as many of the lanes as fit. */
void tile_vectorise(group *owner, int32_t stage, int32_t loop, int32_t lanes);

/* schedule_sequence.c: arranges a group that makes a loop's trips, on any device. */
void schedule_sequence(const loop_nest *nest);

/* interior.c: gives a second version to each stage that gains from one, and adds its statements. */
void interior_specialise(loop_nest *nest);

/* scatter.c: on a CPU, makes one tile of each loop of stage 0 along which a scatter's values may
 * meet. Gives the number of steps in those loops. */
double scatter_keep_order(const loop_nest *nest);

/* interleave.c: makes runs of the stores to one output that fill a run between them. */
void interleave_accesses(const loop_nest *nest);

/* Whether it would, for the group's first output, with the lanes as they are. */
bool interleave_is_possible(const loop_nest *nest);

/* traffic.c: on a CPU, prefetches and streams what is too large for the caches. */
void traffic_schedule(const loop_nest *nest);

/* Of a stencil's loads, leaves a prefetch only with the one that reaches new memory first. */
void traffic_share_prefetches(const group *owner);

/* Whether to stream an aligned run of interleaved stores, which begins with this one. */
bool traffic_streams_run(const loop_nest *nest, const group_store *first);

#endif
