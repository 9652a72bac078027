/* NumPy's fft module. */
#include "src/formula/invocation.h"

#include <weft/weft.h>

enum { LENGTHS = 1, AXES, NORM };

static wf_fft_norm argument_norm(invocation *current)
{
    static const char *const names[] = {
        [WF_FFT_BACKWARD] = "backward", [WF_FFT_ORTHO] = "ortho", [WF_FFT_FORWARD] = "forward"};
    const value *norm = &current->arguments[NORM];
    for (int at = 0; norm->kind == FORMULA_STRING && at <= WF_FFT_FORWARD; at++)
        if (span_is(norm->string, names[at]))
            return (wf_fft_norm)at;
    if (value_is_given(norm))
        invocation_fail(current, WF_ERROR_ARGUMENT,
                        "norm must be 'backward', 'ortho' or 'forward'");
    return WF_FFT_BACKWARD;
}

static value along_one(invocation *current,
                       wf_array (*transform)(wf_array, int64_t, int, wf_fft_norm))
{
    const wf_array x = argument_subject(current);
    const int64_t length = argument_integer(current, LENGTHS, WF_NONE);
    const int axis = argument_axis(current, AXES, -1);
    return value_of(transform(x, length, axis, argument_norm(current)));
}

static value along_many(invocation *current, wf_axes usual,
                        wf_array (*transform)(wf_array, wf_shape, wf_axes, wf_fft_norm))
{
    const wf_array x = argument_subject(current);
    wf_shape lengths = {0};
    if (value_is_given(&current->arguments[LENGTHS]))
        lengths = argument_shape(current, LENGTHS);
    const wf_axes axes =
        current->arguments[AXES].kind == FORMULA_ABSENT ? usual : argument_axes(current, AXES);
    return value_of(transform(x, lengths, axes, argument_norm(current)));
}

#define ONE_AXIS(X) X(fft) X(ifft) X(rfft) X(irfft) X(hfft) X(ihfft)
#define MANY_AXES(X) X(fft) X(ifft) X(rfft) X(irfft)

#define DEFINE_ONE(name)                          \
    static value call_##name(invocation *current) \
    {                                             \
        return along_one(current, wf_fft_##name); \
    }
#define DEFINE_MANY(name)                                              \
    static value call_##name##2(invocation * current)                  \
    {                                                                  \
        return along_many(current, WF_AXES(-2, -1), wf_fft_##name##n); \
    }                                                                  \
    static value call_##name##n(invocation *current)                   \
    {                                                                  \
        return along_many(current, WF_ALL_AXES, wf_fft_##name##n);     \
    }
ONE_AXIS(DEFINE_ONE)
MANY_AXES(DEFINE_MANY)

static value frequencies(invocation *current,
                         wf_array (*make)(wf_context *, wf_dtype, int64_t, wf_array))
{
    const int64_t length = argument_integer(current, 0, 0);
    const wf_array spacing = argument_array_or(current, 1, wf_real(1));
    const wf_dtype dtype = argument_dtype(current, 2, WF_NO_DTYPE);
    return value_of(make(invocation_context(current), dtype, length, spacing));
}

static value call_fftfreq(invocation *current)
{
    return frequencies(current, wf_fft_fftfreq);
}

static value call_rfftfreq(invocation *current)
{
    return frequencies(current, wf_fft_rfftfreq);
}

static value call_fftshift(invocation *current)
{
    const wf_array x = argument_subject(current);
    return value_of(wf_fft_fftshift(x, argument_axes(current, 1)));
}

static value call_ifftshift(invocation *current)
{
    const wf_array x = argument_subject(current);
    return value_of(wf_fft_ifftshift(x, argument_axes(current, 1)));
}

#define ROW_ONE(name) {"fft." #name, call_##name, .parameters = {"x|a", "n", "axis", "norm"}, 1, 4},
#define ROWS_MANY(name)                                                                   \
    {"fft." #name "2", call_##name##2, .parameters = {"x|a", "s", "axes", "norm"}, 1, 4}, \
        {"fft." #name "n", call_##name##n, .parameters = {"x|a", "s", "axes", "norm"}, 1, 4},

const function functions_fft[] = {
    {"fft.fftfreq", call_fftfreq, .parameters = {"n", "d", "dtype"}, 1, 2},
    {"fft.rfftfreq", call_rfftfreq, .parameters = {"n", "d", "dtype"}, 1, 2},
    {"fft.fftshift", call_fftshift, .parameters = {"x", "axes"}, 1, 2},
    {"fft.ifftshift", call_ifftshift, .parameters = {"x", "axes"}, 1, 2},
    ONE_AXIS(ROW_ONE) MANY_AXES(ROWS_MANY){.names = NULL},
};
