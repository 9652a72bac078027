#include "src/split/division.h"

#include <stdlib.h>

wf_status division_create(int ranks, int axis, int64_t extent, division *created)
{
    partition *fresh = calloc(1, sizeof *fresh + ((size_t)ranks + 1) * sizeof(int64_t));
    if (!fresh)
        return error_out_of_memory();
    atomic_init(&fresh->references, 1);
    fresh->ranks = ranks;
    fresh->starts[ranks] = extent;
    *created = (division){fresh, extent, axis};
    return WF_OK;
}

wf_status division_create_even(int ranks, int axis, int64_t extent, division *created)
{
    TRY(division_create(ranks, axis, extent, created));
    for (int rank = 1; rank < ranks; rank++)
        created->origin->starts[rank] = rank * (extent / ranks) + rows_clamp(rank, extent % ranks);
    return WF_OK;
}

division division_derive(const division *from, int axis, int64_t extent)
{
    atomic_fetch_add(&from->origin->references, 1);
    return (division){from->origin, extent, axis};
}

void division_release(const division *ended)
{
    if (ended->origin && atomic_fetch_sub(&ended->origin->references, 1) == 1)
        free(ended->origin);
}

int64_t division_start(const division *of, int rank)
{
    if (rank == 0 || rank == of->origin->ranks)
        return rank == 0 ? 0 : of->extent;
    return rows_clamp(of->origin->starts[rank] + (of->extent - division_origin_extent(of)) / 2,
                      of->extent);
}

row_range division_rows(const division *of, int rank)
{
    const int64_t first = division_start(of, rank), count = division_start(of, rank + 1) - first;
    return (row_range){first, count};
}

int64_t division_most_rows(const division *of)
{
    int64_t most = 0;
    for (int rank = 0; rank < of->origin->ranks; rank++) {
        const int64_t count = division_rows(of, rank).count;
        most = count > most ? count : most;
    }
    return most;
}

int division_take(const division *of, row_range *rest, row_range *taken)
{
    const int64_t first = rest->first % of->extent;
    int owner = 0;
    for (int end = of->origin->ranks; end - owner > 1;) {
        const int middle = owner + (end - owner) / 2;
        *(division_start(of, middle) <= first ? &owner : &end) = middle;
    }
    *taken = (row_range){first, rows_clamp(division_start(of, owner + 1) - first, rest->count)};
    *rest = (row_range){first + taken->count, rest->count - taken->count};
    return owner;
}

bool division_holds(const division *of, int rank, row_range rows)
{
    const row_range own = division_rows(of, rank);
    return rows.count == 0 || own.count == of->extent ||
           (rows.first >= own.first && rows.first + rows.count <= own.first + own.count);
}
