/* mpirun -n N time_ranks THREADS [SCALE]
 *
 * Prints the median microseconds of a step of each case, and what the first rank sends in one. With
 * one rank the context is an ordinary one. benchmarks/ranks.sh sets the two side by side. */
#include "benchmarks/measure.h"
#include "benchmarks/workloads.h"

#include <stdio.h>
#include <weft/mpi.h>

enum { SAMPLES = 9, BATCH_MILLISECONDS = 40, WARM_UP_STEPS = 4, MOST_SCALE = 1 << 16 };

typedef struct trial {
    wf_context *context;
    bool is_shared;
    wf_array arrays[WORKLOAD_MOST_INPUTS];
} trial;

typedef struct timed_case {
    const char *name;
    void (*begin)(trial *current, int64_t scale);
    void (*step)(trial *current);
} timed_case;

static void store(trial *current, size_t position, wf_array array)
{
    require(
        wf_assign(&current->arrays[position], current->is_shared ? wf_mpi_split(array) : array));
}

static void begin_options(trial *current, int64_t scale)
{
    const workload *chosen = workload_find("black_scholes");
    for (size_t at = 0; at < workload_input_count(chosen); at++) {
        const wf_array drawn =
            wf_random_uniform(current->context, chosen->dtype, WF_SHAPE(scale * scale), 1, at);
        store(current, at, WF_EXPR("low + (high - low) * drawn", chosen->low, chosen->high, drawn));
    }
}

static void price_options(trial *current)
{
    const workload *chosen = workload_find("black_scholes");
    wf_array results[WORKLOAD_MOST_RESULTS];
    require(workload_build(chosen, current->arrays, results));
    require(wf_eval(workload_result_count(chosen), results));
}

/* The next two are the steps of examples/heat.c and heat_2d.c, on data with no subnormals. */
static void begin_ring_of(trial *current, int64_t cells)
{
    store(current, 0, WF_EXPR_IN(current->context, "1 + exp(-linspace(-4, 4, cells) ** 2)", cells));
}

static void begin_ring(trial *current, int64_t scale)
{
    begin_ring_of(current, scale * scale);
}

static void begin_small_ring(trial *current, int64_t scale)
{
    (void)scale;
    begin_ring_of(current, 1000);
}

static void heat_ring(trial *current)
{
    const wf_array u = current->arrays[0];
    const double dt = 0.25;
    wf_assign(&current->arrays[0], WF_EXPR("u + dt * (roll(u, 1) - 2 * u + roll(u, -1))", u, dt));
}

static void begin_plate(trial *current, int64_t scale)
{
    store(current, 0,
          WF_EXPR_IN(current->context,
                     "x = linspace(0, 1, scale); 1 + x + sin(pi * x) * sin(pi * x[:, None])",
                     scale));
}

static void heat_plate(trial *current)
{
    const wf_array u = current->arrays[0];
    const double rate = 0.2;
    wf_assign(&current->arrays[0],
              WF_EXPR("around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]\n"
                      "u[1:-1, 1:-1] = u[1:-1, 1:-1] + rate * (around - 4 * u[1:-1, 1:-1]); u",
                      u, rate));
}

/* Until the slowest rank has finished. */
static double seconds_per_step(const timed_case *chosen, trial *current, int steps)
{
    require(wf_sync(current->context));
    const double start = seconds_now();
    for (int step = 0; step < steps; step++) {
        const wf_scope scope = wf_scope_begin();
        chosen->step(current);
        require(wf_scope_end(scope));
    }
    require(wf_sync(current->context));
    double seconds = (seconds_now() - start) / steps;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static void time_case(const timed_case *chosen, int64_t threads, int64_t scale)
{
    int rank, count;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    trial current = {
        count > 1 ? wf_mpi_open(MPI_COMM_WORLD, "cpu") : wf_open("cpu"), count > 1, {{0}}};
    require(wf_set(current.context, WF_OPT_THREADS, threads));
    wf_scope scope = wf_scope_begin();
    chosen->begin(&current, scale);
    require(wf_scope_end(scope));

    const int64_t messages = wf_count(current.context, WF_COUNT_MESSAGES);
    const int64_t bytes = wf_count(current.context, WF_COUNT_BYTES_SENT);
    scope = wf_scope_begin();
    chosen->step(&current);
    require(wf_scope_end(scope));
    const long long step_messages = wf_count(current.context, WF_COUNT_MESSAGES) - messages;
    const long long step_bytes = wf_count(current.context, WF_COUNT_BYTES_SENT) - bytes;

    seconds_per_step(chosen, &current, WARM_UP_STEPS);
    const int steps = WARM_UP_STEPS + (int)(BATCH_MILLISECONDS / 1e3 /
                                            seconds_per_step(chosen, &current, WARM_UP_STEPS));
    double samples[SAMPLES];
    for (int at = 0; at < SAMPLES; at++)
        samples[at] = seconds_per_step(chosen, &current, steps);
    if (rank == 0)
        printf("%s %.2f %lld %lld %lld\n", chosen->name, 1e6 * median(samples, SAMPLES),
               step_messages, step_bytes,
               (long long)wf_count(current.context, WF_COUNT_PEAK_BYTES));
    wf_close(current.context);
}

int main(int argc, char **argv)
{
    static const timed_case cases[] = {{"black_scholes", begin_options, price_options},
                                       {"heat", begin_ring, heat_ring},
                                       {"heat_2d", begin_plate, heat_plate},
                                       {"heat_1000_cells", begin_small_ring, heat_ring}};
    require_that(argc == 2 || argc == 3, "usage: mpirun -n N time_ranks THREADS [SCALE]");
    const int64_t threads = require_count(argv[1], 1024);
    const int64_t scale = argc > 2 ? require_count(argv[2], MOST_SCALE) : 4096;
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++)
        time_case(&cases[at], threads, scale);
    MPI_Finalize();
    return 0;
}
