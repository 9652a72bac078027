#include "workloads.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FIXED(extent) {0, (extent), 1}
#define N_TIMES(times) {1, (times), 1}
#define N_SQUARED_OVER(over) {2, 1, (over)}
#define VECTOR(name) {(name), {N_SQUARED_OVER(1)}}
#define HALF_VECTOR(name) {(name), {N_SQUARED_OVER(2)}}
#define SQUARE(name) {(name), {N_TIMES(1), N_TIMES(1)}}
#define ROWS_OF(name, width) {(name), {N_SQUARED_OVER(width), FIXED(width)}}
#define BODIES(name) {(name), {N_TIMES(2)}}

const workload workloads[WORKLOAD_COUNT] = {
    {"triad",
     "a + 3.0 * b",
     WF_F32, -1, 1, {VECTOR("a"), VECTOR("b")}},
    {"chain",
     "((a + b) * (a - b)) / (c * c + 1.0) + a**2 - pow(b, c)",
     WF_F32, 0.5, 2, {VECTOR("a"), VECTOR("b"), VECTOR("c")}},
    {"black_scholes",
     "rate, vol = 0.02, 0.30\n"
     "root = vol * sqrt(years)\n"
     "d1 = (log(spot / strike) + (rate + 0.5 * vol * vol) * years) / root\n"
     "discounted = strike * exp(-rate * years)\n"
     "cdf1 = 0.5 + 0.5 * erf(d1 * 0.7071067811865476)\n"
     "cdf2 = 0.5 + 0.5 * erf((d1 - root) * 0.7071067811865476)\n"
     "call = spot * cdf1 - discounted * cdf2\n"
     "call, call - spot + discounted",
     WF_F32, 0.5, 2, {VECTOR("spot"), VECTOR("strike"), VECTOR("years")}},
    {"haversine",
     "h = sin((lat2 - lat1) / 2)**2 + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2)**2\n"
     "2 * atan2(sqrt(h), sqrt(1 - h))",
     WF_F64, 0, 1,
     {HALF_VECTOR("lat1"), HALF_VECTOR("lon1"), HALF_VECTOR("lat2"), HALF_VECTOR("lon2")}},
    {"adam",
     "m = 0.9 * m + 0.1 * g\n"
     "v = 0.999 * v + 0.001 * g * g\n"
     "p - 1e-3 * m / (sqrt(v) + 1e-8), m, v",
     WF_F32, 0.01, 1, {VECTOR("p"), VECTOR("g"), VECTOR("m"), VECTOR("v")}},
    {"bias_gelu",
     "y = x + bias\n"
     "0.5 * y * (1.0 + tanh(0.7978845608 * (y + 0.044715 * y * y * y)))",
     WF_F32, -2, 2, {SQUARE("x"), {"bias", {N_TIMES(1)}}}},
    {"squared_error",
     "sum((a - b)**2)",
     WF_F32, -1, 1, {VECTOR("a"), VECTOR("b")}},
    {"softmax",
     "e = exp(x - max(x, axis=1, keepdims=True))\n"
     "e / sum(e, axis=1, keepdims=True)",
     WF_F32, -4, 4, {ROWS_OF("x", 1024)}},
    {"layer_norm",
     "centred = x - mean(x, axis=1, keepdims=True)\n"
     "variance = mean(centred * centred, axis=1, keepdims=True)\n"
     "centred / sqrt(variance + 1e-5) * gain + bias",
     WF_F32, -2, 2, {ROWS_OF("x", 1024), {"gain", {FIXED(1024)}}, {"bias", {FIXED(1024)}}}},
    {"column_stats",
     "sum(x, axis=0), sum(x * x, axis=0), max(x, axis=0)",
     WF_F32, -1, 1, {ROWS_OF("x", 256)}},
    {"jacobi",
     "0.2 * (u[1:-1, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] + u[2:, 1:-1] + u[:-2, 1:-1])",
     WF_F32, 0, 1, {SQUARE("u")}},
    {"transpose_add",
     "a + b.T",
     WF_F32, -1, 1, {SQUARE("a"), SQUARE("b")}},
    {"nbody",
     "dx, dy, dz = x[None, :] - x[:, None], y[None, :] - y[:, None], z[None, :] - z[:, None]\n"
     "r2 = dx * dx + dy * dy + dz * dz + 0.01\n"
     "w = mass / (r2 * sqrt(r2))\n"
     "sum(dx * w, axis=1), sum(dy * w, axis=1), sum(dz * w, axis=1)",
     WF_F32, 0.1, 1, {BODIES("x"), BODIES("y"), BODIES("z"), BODIES("mass")}},
    {"nearest_centre",
     "d = points[:, None, :] - centres[None, :, :]\n"
     "argmin(sum(d * d, axis=2), axis=1)",
     WF_F32, -1, 1,
     {{"points", {N_SQUARED_OVER(64), FIXED(8)}}, {"centres", {FIXED(64), FIXED(8)}}}},
};
/* clang-format on */

const workload *workload_find(const char *name)
{
    for (size_t at = 0; at < WORKLOAD_COUNT; at++)
        if (strcmp(workloads[at].name, name) == 0)
            return &workloads[at];
    return NULL;
}

size_t workload_input_count(const workload *chosen)
{
    size_t count = 0;
    while (count < WORKLOAD_MOST_INPUTS && chosen->inputs[count].name)
        count++;
    return count;
}

size_t workload_result_count(const workload *chosen)
{
    return (size_t)wf_expr_result_count(chosen->formula);
}

static int64_t extent_at(workload_extent extent, int64_t scale)
{
    int64_t product = extent.times;
    for (int factor = 0; factor < extent.power; factor++)
        product *= scale;
    return product < extent.over ? 1 : product / extent.over;
}

static wf_array make_input(const workload *chosen, size_t position, wf_context *context,
                           int64_t scale)
{
    const workload_extent *extents = chosen->inputs[position].extents;
    wf_shape shape = {0};
    size_t count = 1;
    for (; shape.rank < 2 && extents[shape.rank].over; shape.rank++) {
        shape.extents[shape.rank] = extent_at(extents[shape.rank], scale);
        count *= (size_t)shape.extents[shape.rank];
    }
    void *data = calloc(count, wf_dtype_size(chosen->dtype));
    if (!data)
        return wf_fail("out of memory for a workload's input");
    unsigned short state[3] = {1, 2, (unsigned short)position};
    for (size_t at = 0; at < count; at++) {
        const double drawn = chosen->low + (chosen->high - chosen->low) * erand48(state);
        if (chosen->dtype == WF_F64)
            ((double *)data)[at] = drawn;
        else
            ((float *)data)[at] = (float)drawn;
    }
    const wf_array array = wf_from_host(context, chosen->dtype, shape, data);
    free(data);
    return array;
}

wf_status workload_make_inputs(const workload *chosen, wf_context *context, int64_t scale,
                               wf_array inputs[WORKLOAD_MOST_INPUTS])
{
    wf_status status = WF_OK;
    for (size_t at = 0; status == WF_OK && at < workload_input_count(chosen); at++) {
        inputs[at] = make_input(chosen, at, context, scale);
        status = wf_check(inputs[at]);
    }
    return status;
}

wf_status workload_build(const workload *chosen, const wf_array inputs[WORKLOAD_MOST_INPUTS],
                         wf_array results[WORKLOAD_MOST_RESULTS])
{
    const char *names[WORKLOAD_MOST_INPUTS];
    for (size_t at = 0; at < WORKLOAD_MOST_INPUTS; at++)
        names[at] = chosen->inputs[at].name;
    return wf_exprs(NULL, results, workload_result_count(chosen), chosen->formula,
                    workload_input_count(chosen), names, inputs);
}
