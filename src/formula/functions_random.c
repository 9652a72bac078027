/* Random arrays, with the names and parameters of NumPy's Generator, and a seed that is required.
 */
#include "src/formula/call.h"
#include "src/graph/array.h"

#include <weft/weft.h>

typedef wf_array distribution(wf_context *, wf_dtype, wf_shape, uint64_t, uint64_t);

/* The parameters that every function here has, in this order from `size` on. */
typedef struct draw {
    wf_shape shape;
    wf_dtype dtype;
    uint64_t seed, stream;
} draw;

static uint64_t read_word(call *current, int parameter)
{
    const value *item = &current->arguments[parameter];
    uint64_t word = 0;
    if (value_is_integer(item))
        call_check(current, wf_read(wf_astype(item->array, WF_U64), &word, sizeof word));
    else
        word = (uint64_t)call_integer(current, parameter, 0);
    return word;
}

static draw read_draw(call *current, int size)
{
    draw wanted = {.dtype = call_dtype(current, size + 1, WF_NO_DTYPE)};
    if (value_is_given(&current->arguments[size]))
        wanted.shape = call_shape(current, size);
    if (!value_is_given(&current->arguments[size + 2]))
        call_fail(current, WF_ERROR_ARGUMENT, "needs a seed, as in seed=1");
    wanted.seed = read_word(current, size + 2);
    wanted.stream = read_word(current, size + 3);
    return wanted;
}

static wf_array sample(call *current, distribution *from, draw wanted)
{
    return from(call_context(current), wanted.dtype, wanted.shape, wanted.seed, wanted.stream);
}

static value call_random(call *current)
{
    return value_of(sample(current, wf_random_uniform, read_draw(current, 0)));
}

static value call_standard_normal(call *current)
{
    return value_of(sample(current, wf_random_normal, read_draw(current, 0)));
}

/* With no size, there is one number for each element of `offset` and `scale`. */
static value sample_scaled(call *current, distribution *from, wf_array offset, wf_array scale)
{
    draw wanted = read_draw(current, 2);
    const wf_array both = wf_add(offset, scale);
    if (wf_check(both) != WF_OK)
        return value_of(both);
    if (!value_is_given(&current->arguments[2]))
        wanted.shape = wf_shape_of(both);
    const wf_array standard = sample(current, from, wanted);
    const wf_array result = wf_broadcast_to(wf_add(offset, wf_mul(scale, standard)), wanted.shape);
    return value_of(wf_astype(result, wf_dtype_of(standard)));
}

static value call_uniform(call *current)
{
    const wf_array low = call_array_or(current, 0, array_literal(wf_int(0)));
    const wf_array high = call_array_or(current, 1, array_literal(wf_int(1)));
    return sample_scaled(current, wf_random_uniform, low, wf_sub(high, low));
}

static value call_normal(call *current)
{
    const wf_array mean = call_array_or(current, 0, array_literal(wf_int(0)));
    return sample_scaled(current, wf_random_normal, mean,
                         call_array_or(current, 1, array_literal(wf_int(1))));
}

static value call_integers(call *current)
{
    const bool has_high = value_is_given(&current->arguments[1]);
    const wf_array low = has_high ? call_array(current, 0) : wf_int(0);
    const wf_array high = call_array(current, has_high ? 1 : 0);
    const draw wanted = read_draw(current, 2);
    return value_of(wf_random_integers(call_context(current), wanted.dtype, wanted.shape, low, high,
                                       wanted.seed, wanted.stream));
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
