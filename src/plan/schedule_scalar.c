/* The schedule for exported C: plain loops, with no tiles, no local buffers and little code. */
#include "src/plan/schedule.h"

/* Long sums are split as a CPU's are, which keeps them accurate. */
static int64_t partial_length(const entry *reduction, int64_t length)
{
    return cpu_scheduler.partial_length(reduction, length);
}

static int64_t no_copies(const entry *scatter, const entry *values)
{
    (void)scatter;
    (void)values;
    return 1;
}

static bool never(const entry *reduction)
{
    (void)reduction;
    return false;
}

static bool keeps_last_axis(const entry *space, int64_t extent)
{
    (void)space;
    (void)extent;
    return false;
}

static void keep_order(loop_nest *nest)
{
    (void)nest;
}

const scheduler scalar_scheduler = {.byte_cost = 4,
                                    .cached_bytes = 1 << 20,
                                    .fewest_parallel = 1,
                                    .scatters_in_order = true,
                                    .tiles = {.smallest_kernel = INT64_MAX},
                                    .partial_length = partial_length,
                                    .private_copies = no_copies,
                                    .unrolls = never,
                                    .suits_bands = never,
                                    .unrolls_outputs = schedule_unrolls_outputs,
                                    .fuses_last_axis = keeps_last_axis,
                                    .arrange = keep_order};
