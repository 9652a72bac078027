/* Every draw is a statement of its own, since C leaves the order of arguments open. */
#include "tests/fuzz/calls.h"

#include "codegen/dtype.h"

#include <math.h>
#include <weft/gradient.h>

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))
#define CHOOSE(self, items) (items)[script_choose(self, COUNT_OF(items))]

enum { MOST_LISTED = 4, MOST_UPLOADED = 4096 };

static _Alignas(double) uint8_t bytes[MOST_UPLOADED * sizeof(double)];

unsigned script_choose(script *self, unsigned choices)
{
    return self->next < self->end ? *self->next++ % choices : 0;
}

slot *script_slot(script *self)
{
    return &self->slots[(self->newest + SLOTS - script_choose(self, SLOTS)) % SLOTS];
}

static wf_array operand(script *self)
{
    const slot *chosen = script_slot(self);
    self->exact &= chosen->exact;
    return chosen->array;
}

static int64_t integer(script *self)
{
    static const int64_t usual[] = {1, 2, 3, 0, -1, 4, 5, -2, 7, 17, 33, 64};
    static const int64_t extreme[] = {INT64_MAX,        INT64_MIN,        INT64_MIN + 1, INT32_MAX,
                                      INT32_MIN,        INT64_C(1) << 32, -100,          1000,
                                      INT64_C(1) << 56, INT64_C(1) << 62, 257,           130};
    const unsigned byte = script_choose(self, 256), rare = 256 - COUNT_OF(extreme);
    return byte < rare ? usual[byte % COUNT_OF(usual)] : extreme[byte - rare];
}

static double real(script *self)
{
    static const double reals[] = {0.5, -1.25, 0, -0.0, 3, 1e-40, 3e9, -1e300, INFINITY, NAN};
    return CHOOSE(self, reals);
}

static wf_dtype dtype(script *self)
{
    return (wf_dtype)((int)script_choose(self, DTYPE_COUNT + 2) - 1);
}

static wf_shape shape(script *self)
{
    wf_shape made = {.rank = script_choose(self, MOST_LISTED + 1)};
    for (int64_t at = 0; at < made.rank; at++)
        made.extents[at] = integer(self);
    return made;
}

static int axis(script *self)
{
    static const int choices[] = {0, -1, 1, 0, -1, 1, 2, -2, 3, INT32_MAX, INT32_MIN};
    return CHOOSE(self, choices);
}

static wf_axes axes(script *self)
{
    wf_axes made = {.count = (int64_t)script_choose(self, MOST_LISTED + 1) - 1};
    for (int64_t at = 0; at < made.count; at++)
        made.axes[at] = axis(self);
    return made;
}

static bool is_float(wf_array array)
{
    return dtype_is_float(wf_dtype_of(array));
}

/* For a call that may round floats, or pick a zero or a NaN, as each device likes. */
static wf_array exact_unless_float(script *self, wf_array result)
{
    self->exact &= !is_float(result);
    return result;
}

void script_begin(script *self)
{
    static const wf_dtype types[SLOTS] = {WF_F64, WF_BOOL, WF_U8,  WF_F16,
                                          WF_I64, WF_I8,   WF_F32, WF_I32};
    if (bytes[1] == 0)
        for (size_t at = 0; at < sizeof bytes; at++)
            bytes[at] = (uint8_t)(at * at / 3 + at * 61);
    const wf_shape shapes[] = {WF_SHAPE(3, 17), WF_SHAPE(17), WF_SHAPE(3, 1)};
    for (size_t at = 0; at < SLOTS; at++)
        self->slots[at] = (slot){
            wf_from_host(self->context, types[at], shapes[at % COUNT_OF(shapes)], bytes + 8 * at),
            true};
}

static wf_array upload(script *self)
{
    const wf_dtype type = dtype(self);
    const wf_shape extents = shape(self);
    double elements = 1;
    for (int64_t at = 0; at < extents.rank; at++)
        elements *= (double)extents.extents[at];
    const void *data = elements <= MOST_UPLOADED ? bytes : NULL;
    return (script_choose(self, 2) ? wf_wrap : wf_from_host)(self->context, type, extents, data);
}

static wf_array weak(script *self)
{
    switch (script_choose(self, 4)) {
    case 0:
        return wf_int(integer(self));
    case 1:
        return wf_real(real(self));
    case 2:
        return wf_uint((uint64_t)integer(self));
    default:
        return wf_bool(script_choose(self, 2));
    }
}

static wf_array create(script *self)
{
    const wf_dtype type = dtype(self);
    const wf_shape extents = shape(self);
    const int64_t *numbers = extents.extents;
    const wf_array first = weak(self), second = weak(self);
    const double end = real(self);
    switch (script_choose(self, 7)) {
    case 0:
        return wf_random_integers(self->context, type, extents, first, second, 1, 2);
    case 1:
        return wf_random_uniform(self->context, type, extents, 3, 4);
    case 2:
        return wf_full(self->context, type, extents, operand(self));
    case 3:
        return wf_arange(self->context, type, wf_int(numbers[1]), first, second);
    case 4:
        return wf_linspace(self->context, type, (double)numbers[1], end, numbers[0], numbers[2]);
    case 5:
        return wf_eye(self->context, type, numbers[0], numbers[1], numbers[2]);
    default:
        return wf_ones(self->context, type, extents);
    }
}

static wf_array unary(script *self)
{
    static wf_array (*const calls[])(wf_array) = {
        wf_negative,    wf_abs,       wf_sign,     wf_square,       wf_reciprocal,
        wf_isnan,       wf_floor,     wf_round,    wf_sqrt,         wf_bitwise_invert,
        wf_logical_not, wf_transpose, wf_variable, wf_stop_gradient};
    const wf_array x = operand(self);
    return CHOOSE(self, calls)(x);
}

static wf_array binary(script *self)
{
    static wf_array (*const calls[])(wf_array, wf_array) = {wf_add,
                                                            wf_sub,
                                                            wf_mul,
                                                            wf_div,
                                                            wf_floor_divide,
                                                            wf_remainder,
                                                            wf_less,
                                                            wf_equal,
                                                            wf_logical_and,
                                                            wf_bitwise_xor,
                                                            wf_bitwise_left_shift,
                                                            wf_bitwise_right_shift,
                                                            wf_outer,
                                                            wf_fmod,
                                                            wf_nextafter};
    const wf_array x = operand(self), y = operand(self);
    return CHOOSE(self, calls)(x, y);
}

static wf_array rounded_binary(script *self)
{
    static wf_array (*const calls[])(wf_array, wf_array) = {wf_matmul, wf_minimum, wf_maximum,
                                                            wf_pow, wf_atan2};
    const wf_array x = operand(self), y = operand(self);
    return exact_unless_float(self, CHOOSE(self, calls)(x, y));
}

static wf_array choose(script *self)
{
    const wf_array condition = operand(self), x = operand(self), y = operand(self);
    return wf_where(condition, x, y);
}

static wf_array cast(script *self)
{
    const wf_array x = operand(self);
    return wf_astype(x, dtype(self));
}

static wf_array reduce(script *self)
{
    static wf_array (*const calls[])(wf_array, wf_axes, bool) = {
        wf_sum, wf_prod,   wf_max,  wf_min,    wf_argmin,    wf_argmax,       wf_any,
        wf_all, wf_nansum, wf_mean, wf_nanmax, wf_nanargmin, wf_count_nonzero};
    const wf_array x = operand(self);
    const wf_axes over = axes(self);
    const bool keepdims = script_choose(self, 2);
    return exact_unless_float(self, CHOOSE(self, calls)(x, over, keepdims));
}

static wf_array scan(script *self)
{
    const wf_array x = operand(self);
    const int along = axis(self);
    const unsigned choice = script_choose(self, 5);
    if (choice == 4)
        return wf_diff(x, along, integer(self));
    return exact_unless_float(
        self, (choice / 2 ? wf_cumulative_prod : wf_cumulative_sum)(x, along, choice % 2));
}

static wf_array reshape(script *self)
{
    static wf_array (*const calls[])(wf_array, wf_shape) = {wf_reshape, wf_broadcast_to, wf_tile};
    const wf_array x = operand(self);
    const wf_shape extents = shape(self);
    return CHOOSE(self, calls)(x, extents);
}

static wf_array rearrange(script *self)
{
    static wf_array (*const calls[])(wf_array, wf_axes) = {wf_permute_dims, wf_squeeze,
                                                           wf_expand_dims, wf_flip};
    const wf_array x = operand(self);
    const wf_axes which = axes(self);
    return script_choose(self, 3) ? CHOOSE(self, calls)(x, which)
                                  : wf_roll(x, integer(self), which);
}

static wf_array pad(script *self)
{
    const wf_array x = operand(self), value = weak(self);
    const wf_shape before = shape(self), after = shape(self);
    return wf_pad(x, before, after, (wf_pad_mode)script_choose(self, WF_PAD_SYMMETRIC + 2), value);
}

static wf_array join(script *self)
{
    wf_array parts[MOST_LISTED];
    const size_t count = script_choose(self, MOST_LISTED + 1);
    for (size_t at = 0; at < count; at++)
        parts[at] = operand(self);
    const int along = axis(self);
    return (script_choose(self, 2) ? wf_stack : wf_concat)(along, count, parts);
}

static wf_array slice(script *self)
{
    const wf_array x = operand(self);
    wf_index items[MOST_LISTED];
    const size_t count = script_choose(self, MOST_LISTED + 1);
    for (size_t at = 0; at < count; at++) {
        items[at].kind = (wf_index_kind)script_choose(self, WF_INDEX_ELLIPSIS + 2);
        items[at].start = script_choose(self, 2) ? integer(self) : WF_NONE;
        items[at].stop = script_choose(self, 2) ? integer(self) : WF_NONE;
        items[at].step = integer(self);
    }
    return script_choose(self, 2) ? wf_set_slice(x, operand(self), count, items)
                                  : wf_slice(x, count, items);
}

static wf_array index_by_array(script *self)
{
    const wf_array x = operand(self), indices = operand(self);
    const int along = axis(self);
    const unsigned choice = script_choose(self, 4);
    if (choice < 2)
        return (choice ? wf_take_along_axis : wf_take)(x, indices, along);
    const wf_array values = operand(self);
    const wf_scatter_mode mode = (wf_scatter_mode)script_choose(self, WF_SCATTER_MAX + 2);
    return exact_unless_float(
        self, (choice == 2 ? wf_scatter : wf_scatter_along_axis)(x, indices, values, along, mode));
}

/* The shape depends on the values, so they must be exact. */
static wf_array select_by_value(script *self)
{
    const wf_array x = operand(self), mask = operand(self), value = operand(self);
    if (!self->exact)
        return wf_fail("inexact");
    switch (script_choose(self, 4)) {
    case 0:
        return wf_nonzero(x);
    case 1:
        return wf_take_mask(x, mask);
    case 2:
        return wf_set_mask(x, mask, value);
    default:
        return wf_bincount(x, (wf_array){0, 0}, integer(self));
    }
}

static wf_array differentiate(script *self)
{
    const wf_array y = operand(self), cotangent = operand(self), variable = operand(self);
    wf_array gradient;
    (void)WF_VJP(&gradient, y, cotangent, variable);
    return exact_unless_float(self, gradient);
}

slot script_build(script *self)
{
    static wf_array (*const builders[])(script *) = {upload,
                                                     weak,
                                                     create,
                                                     unary,
                                                     binary,
                                                     rounded_binary,
                                                     choose,
                                                     cast,
                                                     reduce,
                                                     scan,
                                                     pad,
                                                     reshape,
                                                     rearrange,
                                                     join,
                                                     slice,
                                                     binary,
                                                     index_by_array,
                                                     select_by_value,
                                                     differentiate};
    self->exact = true;
    const wf_array built = CHOOSE(self, builders)(self);
    return (slot){built, self->exact};
}
