/* Finds the centres of four clouds of points by Lloyd's algorithm. The distances from every point
 * to every centre are written as one array, which is never stored.
 *
 *     k_means [POINTS] */
#include "example.h"

enum { CLUSTERS = 4, DIMENSIONS = 2, ROUNDS = 12, SEED = 7 };

static wf_array make_points(wf_context *context, int64_t count)
{
    const wf_array noise = wf_random_normal(context, WF_F32, WF_SHAPE(count, DIMENSIONS), SEED, 0);
    return WF_EXPR("clouds = asarray([[-4, -3], [5, -2], [3, 6], [-5, 4]], float32)\n"
                   "take(clouds, arange(count) % len(clouds), axis=0) + 0.5 * noise",
                   noise, count);
}

/* Moves each centre to the mean of the points nearest to it. One with no points stays. */
static wf_array improve(wf_array centres, wf_array points)
{
    return WF_EXPR("nearest = argmin(sum((points[:, None] - centres) ** 2, axis=2), axis=1)\n"
                   "member = nearest[:, None, None] == arange(len(centres))[:, None]\n"
                   "totals = sum(where(member, points[:, None], 0), axis=0)\n"
                   "counts = astype(sum(member, axis=0), points.dtype)\n"
                   "where(counts > 0, totals / counts, centres)",
                   centres, points);
}

int main(int argc, char **argv)
{
    const int64_t count = example_size(argc, argv, 1000000);
    float found[CLUSTERS][DIMENSIONS] = {{-1, -2}, {2, -1}, {1, 2}, {-2, 1}};
    wf_context *context = setup_open();
    const wf_array points = setup_split(make_points(context, count));
    WF_EVAL(points);

    wf_array centres = wf_from_host(context, WF_F32, WF_SHAPE(CLUSTERS, DIMENSIONS), found);
    for (int round = 0; round < ROUNDS; round++) {
        const wf_scope scope = wf_scope_begin();
        wf_assign(&centres, improve(centres, points));
        wf_scope_end(scope);
        if (round == 2)
            example_is_warm(context);
    }
    example_print_costs(context);

    const wf_status status = wf_read(centres, found, sizeof found);
    for (int at = 0; status == WF_OK && at < CLUSTERS; at++)
        printf("centre %d: %7.3f %7.3f\n", at, found[at][0], found[at][1]);
    return example_finish(context, status);
}
