/* What tile.c, which fuses stages into a tile, shares with schedule_tile.c, which shapes it. */
#ifndef WEFT_SRC_PLAN_TILE_H
#define WEFT_SRC_PLAN_TILE_H

#include "src/plan/schedule.h"

/* The largest halo along each loop, and the bytes that the local buffers have for each element. */
typedef struct tile_need {
    int64_t halos[MOST_TILED_LOOPS];
    int32_t bytes;
} tile_need;

tile_need tile_find_need(const group *owner);

/* A stage's halo along each loop of stage 0. */
void tile_find_halos(const group *owner, int32_t stage, int64_t *halos);

/* Returns how many times the tile with its halo exceeds the tile; infinity if none fits. */
double tile_choose_sides(const group *owner, const tile_limits *limits, const tile_need *need,
                         int64_t *sides);

static inline int32_t tile_followed_loop(const group *owner, int32_t loop)
{
    return loop < owner->output_loops ? loop : owner->loops.items[loop].follows;
}

static inline form_id tile_offset(group *owner, int32_t loop)
{
    return index_tile_offset(&owner->pool, loop, owner->loops.items[loop].extent);
}

#endif
