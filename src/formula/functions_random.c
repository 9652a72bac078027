/* Random arrays, with the names and parameters of NumPy's Generator, and a seed that is required.
 */
#include "src/formula/invocation.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "src/graph/symbol.h"
#include "src/ops/create.h"
#include "src/ops/random.h"

#include <weft/weft.h>

typedef wf_array distribution(wf_context *, wf_dtype, wf_shape, random_key);

/* The parameters that every function here has, in this order from `size` on. */
typedef struct draw {
    wf_shape shape;
    wf_dtype dtype;
    random_key key;
} draw;

/* A symbol stays one, so that a loop's counter can be a stream. */
static wf_array read_word(invocation *current, int parameter)
{
    const value *item = &current->arguments[parameter];
    if (value_is_integer(item) && symbol_is(item->array))
        return wf_astype(item->array, WF_U64);
    uint64_t word = 0;
    if (value_is_integer(item))
        invocation_check(current, wf_read(wf_astype(item->array, WF_U64), &word, sizeof word));
    else
        word = (uint64_t)argument_integer(current, parameter, 0);
    return wf_uint(word);
}

static draw read_draw(invocation *current, int size)
{
    draw wanted = {.dtype = argument_dtype(current, size + 1, WF_NO_DTYPE)};
    if (value_is_given(&current->arguments[size]))
        wanted.shape = argument_shape(current, size);
    if (!value_is_given(&current->arguments[size + 2]))
        invocation_fail(current, WF_ERROR_ARGUMENT, "needs a seed, as in seed=1");
    wanted.key.seed = read_word(current, size + 2);
    wanted.key.stream = read_word(current, size + 3);
    return wanted;
}

static wf_array sample(invocation *current, distribution *from, draw wanted)
{
    return from(invocation_context(current), wanted.dtype, wanted.shape, wanted.key);
}

static value call_random(invocation *current)
{
    return value_of(sample(current, random_uniform, read_draw(current, 0)));
}

static value call_standard_normal(invocation *current)
{
    return value_of(sample(current, random_normal, read_draw(current, 0)));
}

/* Whether a pair of parameters suits a distribution. Arrays pass, since they are not evaluated. */
typedef wf_status pair_check(wf_dtype dtype, wf_array first, wf_array second);

static int32_t depth_of(const value *item)
{
    return value_is_sequence(item) ? item->depth : 0;
}

/* Checks each pair of items that meet as lists broadcast. The depth of a list is bounded. */
static wf_status check_items(pair_check *check, wf_dtype dtype, const value *first,
                             const value *second)
{
    const int32_t deeper = depth_of(first) - depth_of(second);
    if (depth_of(first) == 0 && deeper == 0)
        return check(dtype, first->array, second->array);
    const int32_t firsts = deeper < 0 ? 1 : first->count, seconds = deeper > 0 ? 1 : second->count;
    for (int32_t at = 0; firsts > 0 && seconds > 0 && (at < firsts || at < seconds); at++)
        TRY(check_items(check, dtype, deeper < 0 ? first : &first->items[at % firsts],
                        deeper > 0 ? second : &second->items[at % seconds]));
    return WF_OK;
}

/* Reads two parameters, which are 0 and 1 if absent, and the rest. With no size, there is one
 * number for each element of the two. `fallback` is the type if none is given. */
static draw read_pair(invocation *current, const int places[2], pair_check *check,
                      wf_dtype fallback, wf_array pair[2])
{
    value written[2];
    for (int at = 0; at < 2; at++) {
        const value *given = &current->arguments[places[at]];
        pair[at] = argument_array_or(current, places[at], array_literal(wf_int(at)));
        written[at] = value_is_sequence(given) ? *given : value_of(pair[at]);
    }
    draw wanted = read_draw(current, 2);
    if (!value_is_given(&current->arguments[2])) {
        const wf_shape second = wf_shape_of(pair[1]), first = wanted.shape = wf_shape_of(pair[0]);
        if (!shape_broadcast(&wanted.shape, (int)second.rank, second.extents))
            invocation_fail(
                current, WF_ERROR_SHAPE, "parameters of shapes %s and %s do not broadcast",
                SHAPE_TEXT(first.rank, first.extents), SHAPE_TEXT(second.rank, second.extents));
    }
    for (int at = 0; at < 2; at++)
        invocation_check(current, random_check_shape(pair[at], wanted.shape));
    wf_context *context = invocation_context(current);
    if (!current->failed)
        invocation_check(current, create_settle_dtype("dtype", context, fallback, &wanted.dtype));
    if (!current->failed)
        invocation_check(current, check_items(check, wanted.dtype, &written[0], &written[1]));
    return wanted;
}

static wf_status check_ends(wf_dtype dtype, wf_array low, wf_array high)
{
    for (int end = 0; end < 2; end++) {
        const wf_array given = end ? high : low;
        if (tag_kind_of(given) == TAG_NUMBER && !create_holds(wf_isfinite(wf_astype(given, dtype))))
            return error_set(WF_ERROR_ARGUMENT, "%s must be finite in %s", end ? "high" : "low",
                             wf_dtype_name(dtype));
    }
    return WF_OK;
}

static value call_uniform(invocation *current)
{
    wf_array ends[2];
    const draw wanted = read_pair(current, (const int[]){0, 1}, check_ends, WF_F64, ends);
    return value_of(random_between(sample(current, random_uniform, wanted), ends[0], ends[1]));
}

static wf_status check_scale(wf_dtype dtype, wf_array mean, wf_array scale)
{
    (void)dtype, (void)mean;
    return create_is_below(scale, wf_int(0)) ? error_set(WF_ERROR_ARGUMENT, "scale is negative")
                                             : WF_OK;
}

static value call_normal(invocation *current)
{
    wf_array pair[2];
    const draw wanted = read_pair(current, (const int[]){0, 1}, check_scale, WF_F64, pair);
    return value_of(random_around(sample(current, random_normal, wanted), pair[0], pair[1]));
}

/* A lone bound is the high one, and the absent parameter then gives the low one as 0. */
static value call_integers(invocation *current)
{
    const bool has_high = value_is_given(&current->arguments[1]);
    wf_array bounds[2];
    const draw wanted =
        read_pair(current, (const int[]){!has_high, has_high}, random_check_bounds, WF_I64, bounds);
    return value_of(random_integers(invocation_context(current), wanted.dtype, wanted.shape,
                                    bounds[0], bounds[1], wanted.key));
}

#define DRAW "size|shape", "dtype", "seed", "stream"

const function functions_random[] = {
    {"random|random_uniform", call_random, .parameters = {DRAW}, 0, 2},
    {"standard_normal|random_normal", call_standard_normal, .parameters = {DRAW}, 0, 2},
    {"uniform", call_uniform, .parameters = {"low", "high", DRAW}, 0, 3},
    {"normal", call_normal, .parameters = {"loc", "scale", DRAW}, 0, 3},
    {"integers|randint", call_integers, .parameters = {"low", "high", DRAW}, 1, 4},
    {.names = NULL},
};
