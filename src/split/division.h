/* Which rank holds which rows. A row is a position along the split axis, whichever that is. */
#ifndef WEFT_SRC_SPLIT_DIVISION_H
#define WEFT_SRC_SPLIT_DIVISION_H

#include "support/error.h"

#include <stdatomic.h>

/* Rows that follow each other. Past the last row of an array they go on from its first. */
typedef struct row_range {
    int64_t first, count;
} row_range;

typedef struct partition {
    atomic_int references;
    int ranks;
    int64_t starts[]; /* for each rank, and then the extent */
} partition;

/* An axis that is divided as `origin` is, with any difference in extent shared between the two
 * ends. So all the slices and pads of a stencil line up, and no loop makes the cuts drift. */
typedef struct division {
    partition *origin;
    int64_t extent;
    int axis;
} division;

/* The caller fills in the starts between the first and the last. */
wf_status division_create(int ranks, int axis, int64_t extent, division *created);
/* The lower ranks take the rows that are left over. */
wf_status division_create_even(int ranks, int axis, int64_t extent, division *created);

/* A new reference to the same origin. */
division division_derive(const division *from, int axis, int64_t extent);
void division_release(const division *ended);

static inline division division_copy(const division *from)
{
    return division_derive(from, from->axis, from->extent);
}

static inline int64_t division_origin_extent(const division *of)
{
    return of->origin->starts[of->origin->ranks];
}

/* `rank` may be one past the last. */
int64_t division_start(const division *of, int rank);
row_range division_rows(const division *of, int rank);
int64_t division_most_rows(const division *of);

/* Takes from the front of `rest` all that one rank holds, and gives that rank. */
int division_take(const division *of, row_range *rest, row_range *taken);

/* Whether the rank holds all of these rows. */
bool division_holds(const division *of, int rank, row_range rows);

static inline int64_t rows_clamp(int64_t row, int64_t highest)
{
    return row < 0 ? 0 : row > highest ? highest : row;
}

/* How many of 0, step, 2 * step, ... lie below `limit`, but at most `most`. */
static inline int64_t rows_below(int64_t limit, int64_t step, int64_t most)
{
    return limit <= 0 ? 0 : rows_clamp((limit - 1) / step + 1, most);
}

#endif
