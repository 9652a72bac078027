/* long_programs DEVICE [ELEMENTS [STATEMENTS]]
 *
 * Times long programs with no evaluation between their statements, as one formula and as a call for
 * each step, beside the best of the same calls evaluated by hand every few steps. Peaks count
 * arrays beyond the two inputs. */
#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 5, MOST_STATEMENTS = 20000, ONE_FORMULA = -1, NEVER = 0 };

static const struct {
    const char *name, *step;
    int statements;
} programs[] = {{"count", "x[0] += 1", 1},
                {"leapfrog", "y -= .01 * x; x += .01 * y", 2},
                {"pendulum", "y -= .01 * sin(x); x += .01 * y", 2},
                {"heat_total", "x += .1 * (roll(x, 1) - 2 * x + roll(x, -1)); y += x", 2},
                {"walls", "x[1:-1] = .5 * (x[2:] + x[:-2])", 1},
                {"normalise", "x += y; x /= sqrt(sum(x * x))", 2}};

typedef struct job {
    const char *device;
    int64_t elements, steps;
    const char *one_step, *all_steps;
} job;

static char *repeat(const char *step, int64_t count)
{
    char *formula = malloc((size_t)count * (strlen(step) + 1) + sizeof "x, y"), *end = formula;
    require_that(formula, "out of memory");
    for (int64_t done = 0; done < count; done++)
        end += sprintf(end, "%s\n", step);
    memcpy(end, "x, y", sizeof "x, y");
    return formula;
}

/* With no evaluation, every step's temporaries stay alive, as in the plainest C. */
static void run(const job *work, const wf_array *inputs, int period)
{
    wf_array state[2] = {wf_keep(inputs[0]), wf_keep(inputs[1])}, next[2];
    const int64_t calls = period == ONE_FORMULA ? 1 : work->steps;
    wf_scope scope = wf_scope_begin();
    for (int64_t call = 1; call <= calls; call++) {
        const wf_array x = state[0], y = state[1];
        require(WF_EXPRS(next, 2, period == ONE_FORMULA ? work->all_steps : work->one_step, x, y));
        for (int at = 0; at < 2; at++)
            require(wf_assign(&state[at], next[at]));
        if (period > 0 && call % period == 0) {
            require(wf_scope_end(scope));
            scope = wf_scope_begin();
        }
    }
    require(wf_eval(2, state));
    require(wf_scope_end(scope));
    require(wf_sync(wf_context_of(inputs[0])));
    for (int at = 0; at < 2; at++)
        wf_release(state[at]);
}

typedef struct measurement {
    double seconds, peak;
} measurement;

static measurement measure(const job *work, int period)
{
    wf_context *context = wf_open(work->device);
    require_that(context, wf_last_error());
    wf_array inputs[2];
    require(
        WF_EXPRS_IN(context, inputs, 2, "random($1, seed=1), random($1, seed=2)", work->elements));
    require(wf_eval(2, inputs));
    run(work, inputs, period);
    double samples[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        const double start = seconds_now();
        run(work, inputs, period);
        samples[sample] = seconds_now() - start;
    }
    const double peak =
        (double)wf_count(context, WF_COUNT_PEAK_BYTES) / (double)wf_bytes(inputs[0]);
    wf_close(context);
    return (measurement){median(samples, SAMPLES), peak - 2};
}

int main(int argc, char **argv)
{
    require_that(argc >= 2 && argc <= 4, "usage: long_programs DEVICE [ELEMENTS [STATEMENTS]]");
    const int64_t elements = argc > 2 ? require_count(argv[2], INT32_MAX) : 500000;
    const int64_t statements = argc > 3 ? require_count(argv[3], MOST_STATEMENTS) : 1000;
    printf("%-11s %10s %6s %14s %5s %12s %5s\n", "program", "by hand ms", "every", "formula / hand",
           "peak", "calls / hand", "peak");
    for (size_t at = 0; at < sizeof programs / sizeof *programs; at++) {
        const int64_t steps = statements / programs[at].statements;
        char *one_step = repeat(programs[at].step, 1),
             *all_steps = repeat(programs[at].step, steps);
        const job work = {argv[1], elements, steps, one_step, all_steps};
        static const int periods[] = {1, 2, 5, 10, 20, 50};
        double best = INFINITY;
        int best_period = 0;
        for (size_t each = 0; each < sizeof periods / sizeof *periods; each++) {
            const double seconds = measure(&work, periods[each]).seconds;
            best_period = seconds < best ? periods[each] : best_period;
            best = fmin(best, seconds);
        }
        const measurement formula = measure(&work, ONE_FORMULA), calls = measure(&work, NEVER);
        printf("%-11s %10.2f %6d %14.2f %5.1f %12.2f %5.1f\n", programs[at].name, 1e3 * best,
               best_period, formula.seconds / best, formula.peak, calls.seconds / best, calls.peak);
        free(one_step);
        free(all_steps);
    }
    return EXIT_SUCCESS;
}
