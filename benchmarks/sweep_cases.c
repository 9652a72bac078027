#include "sweep_cases.h"

#include <math.h>
#include <stdio.h>

#define COUNT(items) (sizeof(items) / sizeof *(items))

/* The extent that takes up whatever the others leave of the size. */
enum { REST = -1 };

typedef struct generator {
    const char *group;
    wf_dtype dtype;
    int64_t bytes;
    sweep_visitor *visit;
    void *user;
} generator;

static int64_t element_count(const generator *state)
{
    return state->bytes / (int64_t)wf_dtype_size(state->dtype);
}

static void add(const generator *state, int input_count, const char *formula, wf_shape shape)
{
    int64_t others = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        others *= shape.extents[axis] == REST ? 1 : shape.extents[axis];
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.extents[axis] == REST)
            shape.extents[axis] = (element_count(state) + others - 1) / others;
    state->visit(&(sweep_case){state->group, formula, input_count, state->dtype, shape},
                 state->user);
}

static int64_t prime_from(int64_t least)
{
    for (int64_t candidate = least < 3 ? 3 : least | 1;; candidate += 2) {
        int64_t factor = 3;
        while (factor * factor <= candidate && candidate % factor != 0)
            factor += 2;
        if (factor * factor > candidate)
            return candidate;
    }
}

/* The side of a square or a cube of the size. */
static int64_t side(const generator *state, int rank)
{
    return llround(pow((double)element_count(state), 1.0 / rank));
}

static int64_t power_of_two_near(int64_t extent)
{
    return INT64_C(1) << llround(log2((double)extent));
}

static void odd_extents(generator state)
{
    state.group = "odd";
    const wf_shape line = WF_SHAPE(prime_from(element_count(&state)));
    const int64_t prime = prime_from(side(&state, 2));
    const wf_shape square = WF_SHAPE(prime, prime);
    add(&state, 2, "x + y", line);
    add(&state, 1, "sum(x)", line);
    add(&state, 1, "argmax(x)", line);
    add(&state, 1, "x + x[0]", square);
    add(&state, 1, "x + x[:, :1]", square);
    add(&state, 1, "sum(x, axis=0)", square);
    add(&state, 1, "sum(x, axis=1)", square);
    add(&state, 2, "x + y.T", square);
    add(&state, 1, "x + x[:, :1, :]", WF_SHAPE(REST, 61, 67));
}

static void slices(generator state)
{
    state.group = "slice";
    const wf_shape line = WF_SHAPE(REST), table = WF_SHAPE(REST, 4096);
    add(&state, 1, "x[1:] + 1", line);
    add(&state, 2, "x[1:-2] + y[3:]", line);
    add(&state, 1, "x[1:] - x[:-1]", line);
    add(&state, 1, "sum(x[3:])", line);
    add(&state, 1, "x[::2] + x[1::2]", line);
    add(&state, 1, "x[1:, 1:] + 1", table);
    add(&state, 1, "sum(x[:, 1:-2], axis=0)", table);
    add(&state, 1, "sum(x[:, 1:-2], axis=1)", table);
    add(&state, 1, "x[:, 1:] - x[:, :-1]", WF_SHAPE(REST, 33));
}

static void narrow_rows(generator state)
{
    state.group = "narrow";
    for (int width = 2; width <= 4; width++) {
        const wf_shape shape = WF_SHAPE(REST, width);
        add(&state, 1, "x + x[0]", shape);
        add(&state, 1, "x * x[:, :1]", shape);
        add(&state, 1, "sum(x, axis=0)", shape);
        add(&state, 1, "sum(x, axis=1)", shape);
        add(&state, 1, "x[:, ::-1] + 1", shape);
        add(&state, 1, "x.T + 1", shape);
        add(&state, 1, "x.T + 1", WF_SHAPE(width, REST));
    }
}

static void row_lengths(generator state)
{
    static const int64_t lengths[] = {3, 7, 16, 33, 100, 1000, 10000, 100000, 1000000};
    state.group = "rows";
    for (size_t at = 0; at < COUNT(lengths); at++) {
        const wf_shape shape = WF_SHAPE(REST, lengths[at]);
        add(&state, 1, "sum(x, axis=1)", shape);
        add(&state, 1, "max(x, axis=0)", shape);
        add(&state, 1, "x - mean(x, axis=1, keepdims=True)", shape);
    }
}

static void rank_four(generator state)
{
    static const char *const formulas[] = {
        "sum(x, axis=0)", "sum(x, axis=1)",      "sum(x, axis=2)",
        "sum(x, axis=3)", "sum(x, axis=(0, 2))", "sum(x, axis=(0, 2, 3))",
    };
    state.group = "rank4";
    for (size_t at = 0; at < COUNT(formulas); at++) {
        add(&state, 1, formulas[at], WF_SHAPE(REST, 64, 64, 64));
        add(&state, 1, formulas[at], WF_SHAPE(REST, 37, 101, 53));
    }
}

static void permutations(generator state)
{
    static const char *const orders[] = {"0, 1, 2", "0, 2, 1", "1, 0, 2",
                                         "1, 2, 0", "2, 0, 1", "2, 1, 0"};
    state.group = "permute";
    const int64_t even = power_of_two_near(side(&state, 3)), odd = prime_from(side(&state, 3));
    for (size_t at = 0; at < COUNT(orders); at++) {
        char formula[64];
        snprintf(formula, sizeof formula, "permute_dims(x, (%s)) + 1", orders[at]);
        add(&state, 1, formula, WF_SHAPE(REST, even, even));
        add(&state, 1, formula, WF_SHAPE(odd, odd, odd));
    }
}

static void negative_steps(generator state)
{
    state.group = "reverse";
    const wf_shape line = WF_SHAPE(REST), table = WF_SHAPE(REST, 4096);
    add(&state, 1, "x[::-1] + 1", line);
    add(&state, 2, "x + y[::-1]", line);
    add(&state, 1, "sum(x[::-1])", line);
    add(&state, 1, "x[::-2] + x[-2::-2]", WF_SHAPE(element_count(&state) / 2 * 2));
    add(&state, 1, "x[::-1] + 1", table);
    add(&state, 1, "x[:, ::-1] + 1", table);
    add(&state, 1, "sum(x[::-1, ::-1], axis=0)", table);
    add(&state, 1, "x[::-1, ::-1].T + 1", table);
}

static void element_types(generator state)
{
    static const wf_dtype dtypes[] = {WF_U8, WF_I8, WF_I16, WF_F16, WF_BF16, WF_I64, WF_F64};
    state.group = "type";
    for (size_t at = 0; at < COUNT(dtypes); at++) {
        state.dtype = dtypes[at];
        add(&state, 2, "x + y", WF_SHAPE(REST));
        add(&state, 1, "sum(x)", WF_SHAPE(REST));
        add(&state, 1, "max(x, axis=0)", WF_SHAPE(REST, 4096));
        add(&state, 1, "x[::-1] + 1", WF_SHAPE(REST));
        add(&state, 1, "x.T + 1", WF_SHAPE(REST, 4096));
    }
}

static void cache_levels(generator state)
{
    state.group = "cache";
    const int64_t most = state.bytes;
    for (state.bytes = 8 << 10; state.bytes < most; state.bytes *= 8) {
        add(&state, 2, "x + y", WF_SHAPE(REST));
        add(&state, 1, "sum(x)", WF_SHAPE(REST));
    }
}

void sweep_cases_visit(int64_t bytes, sweep_visitor *visit, void *user)
{
    const generator state = {.dtype = WF_F32, .bytes = bytes, .visit = visit, .user = user};
    odd_extents(state);
    slices(state);
    narrow_rows(state);
    row_lengths(state);
    rank_four(state);
    permutations(state);
    negative_steps(state);
    element_types(state);
    cache_levels(state);
}
