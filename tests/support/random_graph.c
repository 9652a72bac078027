#include "tests/support/random_graph.h"

#include "codegen/operation.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

/* Builds `result` on each context; the expression takes its operands' copies with ON. */
#define ON(operand) ((operand).on[copy])
#define BUILD(result, expression)             \
    for (int copy = 0; copy < COPIES; copy++) \
    (result).on[copy] = (expression)

static int64_t below(random_graph *graph, int64_t bound)
{
    graph->random = graph->random * 6364136223846793005U + 1442695040888963407U;
    return bound > 0 ? (int64_t)(graph->random >> 33) % bound : 0;
}

static int64_t between(random_graph *graph, int64_t low, int64_t high)
{
    return low + below(graph, high - low + 1);
}

static wf_dtype any_dtype(random_graph *graph)
{
    return below(graph, 3) == 0 ? WF_F32 : (wf_dtype)below(graph, DTYPE_COUNT);
}

static wf_shape any_shape(random_graph *graph)
{
    static const int64_t extents[] = {1,  2,  3,  4,   5,   7,    8,    16,   17,
                                      31, 64, 67, 128, 300, 1024, 4099, 40000};
    wf_shape shape = {.rank = below(graph, 12) == 0 ? 0 : between(graph, 1, 4)};
    int64_t room = graph->most_elements;
    const int64_t first = below(graph, shape.rank);
    for (int64_t done = 0; done < shape.rank; done++) {
        int64_t extent = extents[below(graph, COUNT_OF(extents))];
        if (extent > room || (done == shape.rank - 1 && below(graph, 2)))
            extent = between(graph, (room + 1) / 2, room);
        room /= extent;
        shape.extents[(first + done) % shape.rank] = below(graph, 80) == 0 ? 0 : extent;
    }
    return shape;
}

static scalar any_element(random_graph *graph, wf_dtype dtype, bool with_extremes)
{
    static const double extremes[] = {0,    -0.0,  INFINITY, -INFINITY, NAN, 1e-40,
                                      -3e9, 65504, 1e19,     -1,        0.5};
    if (with_extremes && below(graph, 16) == 0)
        return scalar_cast(WF_F64, dtype,
                           (scalar){.real = extremes[below(graph, COUNT_OF(extremes))]});
    if (dtype_is_float(dtype))
        return scalar_narrow(dtype, (scalar){.real = (double)between(graph, -40000, 60000) / 7919});
    return scalar_narrow(
        dtype, (scalar){.integer = dtype == WF_BOOL ? below(graph, 2) : between(graph, -9, 40)});
}

static triplet source(random_graph *graph, wf_dtype dtype, wf_shape shape)
{
    triplet made;
    int64_t size = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        size *= shape.extents[axis];
    if (below(graph, 8) == 0) {
        BUILD(made, wf_reshape(wf_astype(wf_arange(graph->contexts[copy], WF_I32, wf_int(0),
                                                   wf_int(size), wf_int(1)),
                                         dtype),
                               shape));
        return made;
    }
    void *elements = calloc((size_t)size + 1, sizeof(double));
    const bool with_extremes = below(graph, 2);
    for (int64_t at = 0; at < size; at++)
        scalar_store(dtype, elements, at, any_element(graph, dtype, with_extremes));
    BUILD(made, wf_from_host(graph->contexts[copy], dtype, shape, elements));
    free(elements);
    return made;
}

static triplet any_value(random_graph *graph)
{
    const int64_t back = below(graph, 3) > 0 ? below(graph, 2) : below(graph, graph->count);
    return graph->values[back < graph->count ? graph->count - 1 - back : 0];
}

/* Something that broadcasts to `shape`: an earlier value, a number, or new data. */
static triplet partner_for(random_graph *graph, wf_shape shape)
{
    triplet chosen;
    for (int tries = 0; tries < 4; tries++) {
        chosen = graph->values[below(graph, graph->count)];
        if (wf_check(wf_broadcast_to(chosen.on[REFERENCE], shape)) == WF_OK)
            return chosen;
    }
    if (below(graph, 3) == 0) {
        const int64_t number = between(graph, 0, 12);
        const bool whole = below(graph, 2);
        BUILD(chosen, whole ? wf_int(number) : wf_real((double)number / 4 - 1));
        return chosen;
    }
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = below(graph, 3) == 0 ? 1 : shape.extents[axis];
    return source(graph, any_dtype(graph), shape);
}

static wf_array copy_to(wf_context *context, wf_array array)
{
    const size_t bytes = (size_t)wf_bytes(array);
    void *elements = malloc(bytes + 1);
    assert_ok(wf_read(array, elements, bytes));
    const wf_array copied = wf_from_host(context, wf_dtype_of(array), wf_shape_of(array), elements);
    free(elements);
    return copied;
}

/* Which zero min and max pick, and a NaN's sign, are not specified. */
static wf_array without_negative_zero(wf_array x)
{
    return dtype_is_float(wf_dtype_of(x)) ? wf_add(x, wf_real(0)) : x;
}

static wf_array without_nan(wf_array x)
{
    return dtype_is_float(wf_dtype_of(x)) ? wf_where(wf_isnan(x), wf_int(1), x) : x;
}

static wf_array call(operation which, wf_array x, wf_array y, wf_array z)
{
#define ARGUMENTS_1 x
#define ARGUMENTS_2 x, y
#define ARGUMENTS_3 x, y, z
    switch (which) {
#define OPERATION(id, name, function, arity, ...) \
    case OP_##id:                                 \
        return function(ARGUMENTS_##arity);
#include "codegen/operations.def"
#undef OPERATION
    default:
        return wf_clip(x, y, z);
    }
}

static wf_array call_specified(operation which, wf_array x, wf_array y, wf_array z)
{
    if (which == OP_SIGNBIT || which == OP_COPYSIGN)
        return call(which, without_nan(x), without_nan(y), z);
    /* These two lose their accuracy to cancellation near their zeros. */
    if (which == OP_LGAMMA || which == OP_LOGADDEXP)
        x = wf_add(wf_abs(wf_astype(x, WF_F32)), wf_int(3));
    const wf_array result = call(which, x, y, z);
    return which == OP_MINIMUM || which == OP_MAXIMUM || which == OP_ELEMENTWISE_COUNT
               ? without_negative_zero(result)
               : result;
}

static triplet elementwise(random_graph *graph, triplet x)
{
    const operation which = below(graph, 3) == 0
                                ? (operation)below(graph, OP_DIVIDE + 1)
                                : (operation)below(graph, OP_ELEMENTWISE_COUNT + 1);
    const triplet y = partner_for(graph, wf_shape_of(x.on[REFERENCE]));
    const triplet z = partner_for(graph, wf_shape_of(x.on[REFERENCE]));
    const bool swapped = operation_table[which].arity == 2 && below(graph, 2);
    triplet made;
    BUILD(made, call_specified(which, ON(swapped ? y : x), ON(swapped ? x : y), ON(z)));
    const bool is_approximate = (operation_table[which].form == FORM_LIBRARY && which != OP_FMOD) ||
                                which == OP_SIGMOID || which == OP_LOGADDEXP || which == OP_RSQRT;
    if (is_approximate && wf_context_of(made.on[REFERENCE]) &&
        dtype_is_float(wf_dtype_of(made.on[REFERENCE]))) {
        assert_same(made.on[UNFUSED], made.on[REFERENCE], graph->library_ulps);
        made.on[REFERENCE] = copy_to(graph->contexts[REFERENCE], made.on[UNFUSED]);
    }
    return made;
}

static wf_axes any_axes(random_graph *graph, int64_t rank)
{
    wf_axes axes = {0};
    for (int axis = 0; axis < rank; axis++)
        if (below(graph, 2))
            axes.axes[axes.count++] = below(graph, 2) ? axis : axis - rank;
    return axes.count == 0 && below(graph, 4) > 0 ? WF_ALL_AXES : axes;
}

static size_t any_items(random_graph *graph, wf_shape shape, wf_index *items)
{
    size_t count = 0;
    for (int axis = 0; axis < shape.rank; axis++) {
        const int64_t extent = shape.extents[axis], near = between(graph, 0, 2);
        const int64_t start = between(graph, -extent - 1, extent), step = between(graph, 1, 3);
        const wf_index choices[] = {WF_WHOLE,
                                    WF_RANGE(near, WF_NONE),
                                    WF_RANGE(WF_NONE, -1 - near),
                                    WF_STEP(WF_NONE, WF_NONE, -step),
                                    WF_STEP(near, WF_NONE, step),
                                    WF_STEP(start, WF_NONE, near - 1 ? step : -step),
                                    WF_AT(start / 2)};
        if (below(graph, 12) == 0)
            items[count++] = WF_NEW_AXIS;
        items[count++] = choices[below(graph, COUNT_OF(choices))];
    }
    return count;
}

static triplet sliced(random_graph *graph, triplet x)
{
    wf_index items[2 * WF_MAX_RANK];
    const size_t count = any_items(graph, wf_shape_of(x.on[REFERENCE]), items);
    BUILD(x, wf_slice(ON(x), count, items));
    return x;
}

static triplet reshaped(random_graph *graph, triplet x)
{
    wf_shape shape = {.rank = between(graph, 1, 4)};
    int64_t rest = wf_size(x.on[REFERENCE]);
    for (int axis = 1; axis < shape.rank; axis++) {
        int64_t factor = between(graph, 1, 70);
        while (rest % factor != 0)
            factor--;
        rest /= shape.extents[axis] = factor;
    }
    shape.extents[0] = -1;
    BUILD(x, wf_reshape(ON(x), shape));
    return x;
}

static triplet permuted(random_graph *graph, triplet x)
{
    wf_axes order = {.count = wf_rank(x.on[REFERENCE])};
    for (int axis = 0; axis < order.count; axis++) {
        const int64_t other = below(graph, axis + 1);
        order.axes[axis] = order.axes[other];
        order.axes[other] = axis;
    }
    BUILD(x, wf_permute_dims(ON(x), order));
    return x;
}

static wf_shape small_numbers(random_graph *graph, int64_t count, int64_t low, int64_t high)
{
    wf_shape numbers = {.rank = count};
    for (int at = 0; at < count; at++)
        numbers.extents[at] = between(graph, low, high);
    return numbers;
}

static triplet rearranged(random_graph *graph, triplet x)
{
    const int rank = wf_rank(x.on[REFERENCE]);
    const wf_axes axes = any_axes(graph, rank);
    const wf_shape before = small_numbers(graph, rank, 0, 3),
                   after = small_numbers(graph, rank, 0, 9);
    const wf_shape times = small_numbers(graph, between(graph, 1, 3), 1, 2);
    const int64_t shift = between(graph, -40, 40), choice = below(graph, 10);
    BUILD(x, choice == 0   ? wf_flip(ON(x), axes)
             : choice == 1 ? wf_tile(ON(x), times)
             : choice == 2 ? wf_squeeze(wf_expand_dims(ON(x), WF_AXES(-1)), WF_ALL_AXES)
             : choice <= 4 ? wf_roll(ON(x), shift, axes)
                           : wf_pad(ON(x), before, after, (wf_pad_mode)(choice - 5), wf_int(1)));
    return x;
}

static triplet joined(random_graph *graph, triplet x)
{
    const wf_shape shape = wf_shape_of(x.on[REFERENCE]);
    const size_t count = below(graph, 4) == 0 ? 9 : (size_t)between(graph, 2, 3);
    const bool stacks = below(graph, 2);
    const int axis = (int)below(graph, shape.rank + stacks);
    wf_array pieces[COPIES][9];
    for (size_t at = 0; at < count; at++) {
        const triplet piece = at == 0 ? x : partner_for(graph, shape);
        for (int copy = 0; copy < COPIES; copy++)
            pieces[copy][at] = wf_full(graph->contexts[copy], WF_NO_DTYPE, shape, ON(piece));
    }
    BUILD(x, (stacks ? wf_stack : wf_concat)(axis, count, pieces[copy]));
    return x;
}

/* Small whole numbers, whose sums are exact in any order. */
static wf_array summable(wf_array x)
{
    if (!dtype_is_float(wf_dtype_of(x)))
        return x;
    return without_negative_zero(wf_round(wf_clip(without_nan(x), wf_int(-8), wf_int(8))));
}

static wf_array reduce_with(int64_t choice, wf_array x, wf_axes axes, bool keepdims)
{
    static wf_array (*const exact[])(wf_array, wf_axes, bool) = {
        wf_min, wf_max,           wf_argmin, wf_argmax,   wf_any,
        wf_all, wf_count_nonzero, wf_nanmin, wf_nanargmax};
    if (choice < (int64_t)COUNT_OF(exact))
        return without_negative_zero(exact[choice](x, axes, keepdims));
    if (choice == COUNT_OF(exact))
        return wf_prod(dtype_is_float(wf_dtype_of(x)) ? wf_sign(x) : x, axes, keepdims);
    if (choice == COUNT_OF(exact) + 1)
        return wf_mean(summable(wf_astype(x, WF_F32)), axes, keepdims);
    return wf_sum(summable(x), axes, keepdims);
}

static triplet reduced(random_graph *graph, triplet x)
{
    const wf_axes axes = any_axes(graph, wf_rank(x.on[REFERENCE]));
    const int64_t choice = below(graph, 14), use = below(graph, 3);
    triplet made;
    BUILD(made, reduce_with(choice, ON(x), axes, use > 0));
    if (use == 2)
        BUILD(made, wf_add(ON(x), ON(made)));
    return made;
}

static triplet updated(random_graph *graph, triplet x)
{
    wf_index items[2 * WF_MAX_RANK];
    const size_t count = any_items(graph, wf_shape_of(x.on[REFERENCE]), items);
    triplet part;
    BUILD(part, wf_slice(ON(x), count, items));
    if (wf_check(part.on[REFERENCE]) != WF_OK)
        return part;
    const triplet other = partner_for(graph, wf_shape_of(part.on[REFERENCE]));
    const int64_t choice = below(graph, 3);
    BUILD(x,
          wf_set_slice(ON(x),
                       choice == 0 ? ON(other)
                                   : wf_add(choice == 1 ? ON(part) : wf_flip(ON(part), WF_ALL_AXES),
                                            ON(other)),
                       count, items));
    return x;
}

/* Some of the indices are out of range. */
static triplet indexed(random_graph *graph, triplet x)
{
    wf_shape shape = wf_shape_of(x.on[REFERENCE]);
    if (shape.rank == 0)
        return x;
    const int axis = (int)below(graph, shape.rank);
    const bool along = below(graph, 2);
    shape.extents[axis] = between(graph, 1, shape.extents[axis] + 2);
    if (!along)
        shape = small_numbers(graph, below(graph, 3), 1, 9);
    const triplet raw = partner_for(graph, shape);
    const wf_dtype dtype = (wf_dtype)between(graph, WF_I8, WF_U64);
    triplet indices, taken;
    BUILD(indices, wf_astype(wf_full(graph->contexts[copy], WF_NO_DTYPE, shape, ON(raw)), dtype));
    BUILD(taken, (along ? wf_take_along_axis : wf_take)(ON(x), ON(indices), axis));
    const int64_t mode = below(graph, 8);
    if (mode > WF_SCATTER_MAX || wf_check(taken.on[REFERENCE]) != WF_OK)
        return taken;
    const triplet values = partner_for(graph, wf_shape_of(taken.on[REFERENCE]));
    BUILD(x, without_negative_zero((along ? wf_scatter_along_axis : wf_scatter)(
                 summable(ON(x)), ON(indices), summable(wf_astype(ON(values), wf_dtype_of(ON(x)))),
                 axis, (wf_scatter_mode)mode)));
    return x;
}

static triplet scanned(random_graph *graph, triplet x)
{
    const int axis = (int)below(graph, wf_rank(x.on[REFERENCE]));
    const int64_t choice = below(graph, 6), order = between(graph, 1, 3);
    const bool include_initial = below(graph, 2);
    const bool is_float = dtype_is_float(wf_dtype_of(x.on[REFERENCE]));
    BUILD(x, choice == 0  ? wf_diff(ON(x), axis, order)
             : choice > 3 ? without_negative_zero(
                                (choice == 4 ? wf_cumulative_min : wf_cumulative_max)(ON(x), axis))
             : choice == 1
                 ? wf_cumulative_prod(is_float ? wf_sign(ON(x)) : ON(x), axis, include_initial)
                 : wf_cumulative_sum(summable(ON(x)), axis, include_initial));
    return x;
}

static triplet multiplied(random_graph *graph, triplet x)
{
    if (wf_rank(x.on[REFERENCE]) == 0)
        return x;
    const int64_t depth = wf_extent(x.on[REFERENCE], -1), columns = between(graph, 0, 5);
    const wf_shape shape = columns == 0 ? WF_SHAPE(depth) : WF_SHAPE(depth, columns);
    const triplet y = partner_for(graph, shape);
    const wf_dtype dtype = wf_dtype_of(x.on[REFERENCE]);
    BUILD(x, wf_matmul(summable(ON(x)), summable(wf_full(graph->contexts[copy], dtype, shape,
                                                         wf_astype(ON(y), dtype)))));
    return x;
}

static triplet masked(random_graph *graph, triplet x)
{
    if (graph->has_placeholder)
        return x;
    const wf_shape shape = wf_shape_of(x.on[REFERENCE]);
    const triplet other = partner_for(graph, shape);
    const int64_t choice = below(graph, 4);
    triplet mask;
    BUILD(mask, wf_greater(ON(x), ON(other)));
    BUILD(x, choice == 0   ? wf_nonzero(ON(mask))
             : choice == 1 ? wf_take_mask(ON(x), ON(mask))
             : choice == 2
                 ? wf_set_mask(ON(x), ON(mask), wf_flip(wf_take_mask(ON(x), ON(mask)), WF_ALL_AXES))
                 : wf_bincount(wf_reshape(wf_astype(ON(x), WF_U8), WF_SHAPE(-1)), (wf_array){0, 0},
                               3));
    return x;
}

/* Which zero a sort or a median picks is not specified. */
static wf_array order_with(int64_t choice, wf_array x, int axis, bool flag, int64_t count)
{
    switch (choice) {
    case 0:
        return without_negative_zero(wf_sort(x, axis, flag));
    case 1:
        return wf_argsort(x, axis, flag);
    case 2:
        return without_negative_zero((flag ? wf_nanmedian : wf_median)(x, WF_AXES(axis), false));
    case 3:
        return wf_searchsorted(wf_sort(wf_reshape(x, WF_SHAPE(-1)), 0, false), x, flag);
    case 4:
        return wf_segment_sum(summable(x),
                              WF_EXPR_IN(wf_context_of(x), "arange(9) ** count", count));
    default:
        return wf_sliding_window_view(x, WF_SHAPE(count), WF_AXES(axis));
    }
}

static triplet ordered(random_graph *graph, triplet x)
{
    const int axis = (int)below(graph, wf_rank(x.on[REFERENCE]));
    const int64_t choice = below(graph, 8), count = between(graph, 1, 4);
    const bool flag = below(graph, 2);
    BUILD(x, order_with(choice, ON(x), axis, flag, count));
    return x;
}

/* Transforms of length 4 only add, subtract and halve, so small whole numbers stay exact. Small
 * matrices are eliminated by the same operations on every device. */
static wf_array transform_with(int64_t choice, wf_array x, int axis)
{
    static const char *const formulas[] = {
        "z = x + 1j * flip(x); w = z * conj(roll(z, 1)); where(w < z, w, z).imag - sum(z).real",
        "z = fft.fft(x * (1 - 2j), 4, axis); z.real - 3 * z.imag",
        "fft.irfft(fft.rfft(x, 4, axis) * 1j + 1, 4, axis)",
        ("a = x[..., None, None] * int8([[1, 2], [3, 1]]) + eye(2, dtype=int8)\n"
         "linalg.det(a) + einsum('...ii', a) + linalg.inv(a)[..., 0, 1]")};
    x = summable(wf_astype(x, WF_F32));
    return without_negative_zero(WF_EXPR(formulas[choice], x, axis));
}

static triplet transformed(random_graph *graph, triplet x)
{
    const int axis = (int)below(graph, wf_rank(x.on[REFERENCE]));
    const int64_t choice = below(graph, 4);
    BUILD(x, transform_with(choice, ON(x), axis));
    return x;
}

static triplet with_noise(random_graph *graph, triplet x)
{
    const wf_shape shape = wf_shape_of(x.on[REFERENCE]);
    const uint64_t seed = graph->random;
    const bool whole = below(graph, 2);
    BUILD(x,
          wf_add(ON(x), whole ? wf_random_integers(graph->contexts[copy], WF_I8, shape, wf_int(-5),
                                                   wf_int(9), seed, 1)
                              : wf_random_uniform(graph->contexts[copy], WF_F32, shape, seed, 2)));
    return x;
}

static triplet converted(random_graph *graph, triplet x)
{
    const wf_dtype dtype = any_dtype(graph);
    BUILD(x, wf_astype(ON(x), dtype));
    return x;
}

void random_graph_build(random_graph *graph, uint64_t seed, int steps)
{
    static triplet (*const makers[])(random_graph *, triplet) = {
        elementwise, elementwise, elementwise, elementwise, elementwise, elementwise, sliced,
        reshaped,    permuted,    rearranged,  rearranged,  joined,      reduced,     reduced,
        reduced,     converted,   updated,     indexed,     indexed,     scanned,     multiplied,
        masked,      with_noise,  ordered,     transformed};
    graph->random = seed * 0x9E3779B97F4A7C15U + 1;
    const wf_dtype dtype = any_dtype(graph);
    graph->values[0] = source(graph, dtype, any_shape(graph));
    if (graph->has_variable && dtype_is_float(dtype))
        graph->values[0].on[FUSED] = wf_variable(graph->values[0].on[FUSED]);
    graph->argument = graph->values[0].on[FUSED];
    if (graph->has_placeholder)
        graph->values[0].on[FUSED] =
            wf_placeholder(graph->contexts[FUSED], dtype, wf_shape_of(graph->argument));
    graph->count = 1;
    for (int step = 0; step < steps && step < MOST_STEPS; step++) {
        const triplet operand = any_value(graph);
        triplet made = makers[below(graph, COUNT_OF(makers))](graph, operand);
        /* A step that makes no sense, such as shifting a float, must fail alike everywhere. */
        const wf_status status = wf_check(made.on[REFERENCE]);
        assert_int_equal(wf_check(made.on[FUSED]), status);
        if (status != WF_OK || !wf_context_of(made.on[REFERENCE]) ||
            wf_size(made.on[REFERENCE]) > 4 * graph->most_elements ||
            wf_rank(made.on[REFERENCE]) > 6)
            continue;
        for (int more = graph->padding; more > 0; more--)
            made.on[FUSED] = wf_maximum(made.on[FUSED], made.on[FUSED]);
        graph->values[graph->count++] = made;
    }
}
