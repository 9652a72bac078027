/* A kernel's schedule: how its loops run, apart from what they compute. It is plain data inside the
 * description. The schedulers in src/plan choose all of it, and lowering chooses nothing.
 *
 * Schedules differ in speed, and in the order of a float sum. They never differ in an element-wise
 * result. */
#ifndef WEFT_CODEGEN_SCHEDULE_H
#define WEFT_CODEGEN_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CACHE_LINE = 64,
    NARROWEST_STREAMED_BYTES = 16,
    LONGEST_RUN_STRIDE = 9,
    MOST_INTERLEAVED = 16,      /* stores that fill one run */
    TRANSPOSED_BLOCK_BYTES = 16 /* a transposing copy moves squares whose rows are this long */
};

/* Where a stage runs within its parent, as Halide's compute_at. All but the first are for the
 * children of stage 0, and leave their results in local buffers. */
typedef enum compute_level {
    AT_ELEMENT,         /* inside the parent's innermost loop */
    AT_TILE_ROW,        /* CPU: outside that loop, which then runs inside the stage's own loops */
    AT_TILE_TRANSPOSED, /* CPU: outside the last two loops; it copies the tile of an input */
    AT_TILE /* once for each task or block, over the tile and a halo. The last stage runs first. */
} compute_level;

/* Which elements of the innermost loop a GPU thread's lanes take. A CPU's are always adjacent. */
typedef enum lane_layout {
    LANES_ADJACENT,
    LANES_INTERLEAVED, /* evenly across the loop's tile, or one step of the threads that share it
                        */
    LANES_IN_COLUMN    /* adjacent, but neighbouring threads step along the last loop but one */
} lane_layout;

/* What becomes of the elements that do not fill a vector. */
typedef enum tail_strategy {
    TAIL_NONE,   /* there are none */
    TAIL_MASKED, /* GPU: every vector has a mask */
    TAIL_SPLIT,  /* whole vectors run one copy of the body, and the last runs another with a mask */
    TAIL_SHIFTED, /* AT_TILE: the last vector moves back, and repeats some elements */
    TAIL_PEELED /* CPU: as TAIL_SPLIT, with a masked head too, so that the ACCESS_PEELED store takes
                   whole lines */
} tail_strategy;

typedef struct stage_schedule {
    uint8_t level;
    uint8_t lanes; /* above 1, the innermost loop is vectorised, and no stage inside that is */
    uint8_t layout, tail;
    uint8_t sum_block; /* unless 0, float sums pass to a second accumulator after this many steps */
    uint8_t is_fused;  /* GPU: its loops run as one, which the threads share */
    uint8_t
        is_unrolled; /* GPU: its extent is a constant, and a whole number of the threads' steps */
    /* Unless it is 0, its one loop makes the trips of a `for` or a `while`, in order. A `while`
     * makes this many between tests of its limit. */
    uint8_t carries;
} stage_schedule;

typedef enum access_method {
    ACCESS_GATHER, /* lane by lane */
    ACCESS_RUN     /* a whole vector at once, whose elements are `stride` apart */
} access_method;

typedef enum access_hint {
    ACCESS_BOUNDED =
        1 << 0, /* CPU: a run only if it crosses no boundary of a roll, pad or reshape */
    ACCESS_STREAMED = 1 << 1, /* CPU: the store bypasses the caches */
    ACCESS_ON_LINE = 1 << 2,  /* a streamed store, whose buffer begins a cache line */
    ACCESS_PEELED = 1 << 3,   /* see TAIL_PEELED */
    ACCESS_SKIPS = 1 << 4     /* CPU, in the IR: a lane whose position is negative stores nothing */
} access_hint;

/* For a load or store whose address differs from lane to lane. On a GPU a run is also aligned. */
typedef struct access_schedule {
    uint8_t method;
    int8_t stride;
    uint8_t hints;
    /* A store that is a run with a stride has a fellow for each other place in that stride. */
    uint8_t place;
} access_schedule;

/* On a GPU, several threads may share each element of stage 0. They divide the innermost loops of
 * its children between them, and combine their reductions by shuffles. */
typedef struct thread_schedule {
    int32_t sharing;
    int32_t stride; /* between the numbers of two that share: 1, or block_size / sharing */
} thread_schedule;

/* Two loads cover a strided run between them, and overlap rather than pass its end. This is the
 * length of each, or 0 if there are no such loads. */
static inline int run_half_length(int lanes, int stride)
{
    const int half = lanes * (stride > 8 ? 5 : stride > 4 ? 4 : stride > 2 ? 2 : 1);
    const bool fits = half == lanes || half <= (lanes - 1) * stride + 1;
    return stride <= LONGEST_RUN_STRIDE && half <= UINT8_MAX && fits ? half : 0;
}

#endif
