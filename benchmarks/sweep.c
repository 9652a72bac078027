/* sweep DEVICE [PATTERN [MEGABYTES]]
 *
 * Looks for cliffs: memory-bound formulas that run far below the device's copy bandwidth.
 * PATTERN is an extended regular expression over a case's label, and MEGABYTES is the size of an
 * input. A case's compulsory bytes are its inputs, read once, and its result, written once. */
#include "host_copy.h"
#include "measure.h"
#include "sweep_cases.h"

#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 5, DEFAULT_MEGABYTES = 128, MOST_MEGABYTES = 1 << 16, LABEL_BYTES = 160 };

static const double batch_seconds = 0.002;
static const double cliff_bytes = 64e6, cliff_ratio = 0.5;

typedef struct sweep {
    wf_context *context;
    regex_t pattern;
    double copy_bandwidth;
    int cases, cliffs;
} sweep;

typedef struct figures {
    double bytes, seconds;
    int64_t kernels;
} figures;

static wf_array make_input(wf_context *context, const sweep_case *each, uint64_t stream)
{
    const wf_array drawn = wf_random_uniform(context, WF_F32, each->shape, 1, stream);
    const wf_array input = wf_astype(WF_EXPR("100 * drawn", drawn), each->dtype);
    require(WF_EVAL(input));
    return input;
}

static double seconds_per_call(wf_context *context, const char *formula, wf_array x, wf_array y,
                               int calls)
{
    const double start = seconds_now();
    for (int call = 0; call < calls; call++) {
        const wf_scope scope = wf_scope_begin();
        require(WF_EVAL(WF_EXPR(formula, x, y)));
        require(wf_scope_end(scope));
    }
    require(wf_sync(context));
    return (seconds_now() - start) / calls;
}

static figures measure(wf_context *context, const sweep_case *each)
{
    const wf_scope scope = wf_scope_begin();
    const wf_array x = make_input(context, each, 0);
    const wf_array y = each->input_count > 1 ? make_input(context, each, 1) : x;
    const wf_scope sizing = wf_scope_begin();
    figures found = {
        .bytes = (double)(each->input_count * wf_bytes(x) + wf_bytes(WF_EXPR(each->formula, x, y))),
        .kernels = -wf_count(context, WF_COUNT_LAUNCHES)};
    require(wf_scope_end(sizing));
    seconds_per_call(context, each->formula, x, y, 1);
    found.kernels += wf_count(context, WF_COUNT_LAUNCHES);
    const int calls = 1 + (int)(batch_seconds / seconds_per_call(context, each->formula, x, y, 1));
    double samples[SAMPLES];
    for (int at = 0; at < SAMPLES; at++)
        samples[at] = seconds_per_call(context, each->formula, x, y, calls);
    found.seconds = median(samples, SAMPLES);
    require(wf_scope_end(scope));
    return found;
}

/* The better of Weft's plainest kernel and, on a CPU, the C library's copy. */
static double copy_bandwidth(wf_context *context, int64_t bytes)
{
    const sweep_case plain = {"copy", "x + 1", 1, WF_F32, WF_SHAPE(bytes / (int64_t)sizeof(float))};
    const figures found = measure(context, &plain);
    const double kernel = found.bytes / found.seconds;
    printf("%s: x + 1 reaches %.1f GB/s", wf_context_name(context), kernel / 1e9);
    double host = 0;
    if (wf_context_backend(context) == WF_BACKEND_CPU) {
        host = host_copy_bandwidth((size_t)bytes);
        printf(", and memcpy %.1f GB/s", host / 1e9);
    }
    putchar('\n');
    return fmax(kernel, host);
}

static void write_label(const sweep_case *each, char label[LABEL_BYTES])
{
    char shape[LABEL_BYTES / 2] = "";
    size_t used = 0;
    for (int axis = 0; axis < each->shape.rank && used < sizeof shape; axis++)
        used += (size_t)snprintf(shape + used, sizeof shape - used, "%s%lld", axis ? "x" : "",
                                 (long long)each->shape.extents[axis]);
    snprintf(label, LABEL_BYTES, "%-7s %-8s %-14s %s", each->group, wf_dtype_name(each->dtype),
             shape, each->formula);
}

static void run_case(const sweep_case *each, void *user)
{
    sweep *state = user;
    char label[LABEL_BYTES];
    write_label(each, label);
    if (regexec(&state->pattern, label, 0, NULL, 0) != 0)
        return;
    const figures found = measure(state->context, each);
    const double bandwidth = found.bytes / found.seconds, ratio = bandwidth / state->copy_bandwidth;
    const bool is_cliff = found.bytes >= cliff_bytes && ratio < cliff_ratio;
    printf("%-66s %8.2f %7lld %8.1f %5.2f%s\n", label, found.bytes / 1e6, (long long)found.kernels,
           bandwidth / 1e9, ratio, is_cliff ? " CLIFF" : "");
    fflush(stdout);
    state->cases++;
    state->cliffs += is_cliff;
}

int main(int argc, char **argv)
{
    require_that(argc >= 2 && argc <= 4, "usage: sweep DEVICE [PATTERN [MEGABYTES]]");
    const int64_t bytes = (argc > 3 ? require_count(argv[3], MOST_MEGABYTES) : DEFAULT_MEGABYTES)
                          << 20;
    sweep state = {.context = wf_open(argv[1])};
    require_that(state.context, wf_last_error());
    require_that(regcomp(&state.pattern, argc > 2 ? argv[2] : "", REG_EXTENDED | REG_NOSUB) == 0,
                 "the pattern is not a regular expression");
    state.copy_bandwidth = copy_bandwidth(state.context, bytes);
    printf("%-66s %8s %7s %8s %5s\n", "case", "MB", "kernels", "GB/s", "ratio");
    sweep_cases_visit(bytes, run_case, &state);
    printf("%d of %d cases move at least %.0f MB at under %.2f of copy bandwidth\n", state.cliffs,
           state.cases, cliff_bytes / 1e6, cliff_ratio);
    regfree(&state.pattern);
    wf_close(state.context);
    return EXIT_SUCCESS;
}
