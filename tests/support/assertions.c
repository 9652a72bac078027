#include "tests/support/assertions.h"

#include "codegen/dtype.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL_AT(file, line, ...)  \
    do {                          \
        print_error(__VA_ARGS__); \
        print_error("\n");        \
        _fail(file, line);        \
        abort();                  \
    } while (0)

/* Conversions are done here in plain arithmetic, so that no test relies on Weft's own. */
typedef struct float_format {
    int digits, least_exponent, most_exponent;
} float_format;

static const float_format float_formats[] = {
    [WF_F16] = {11, -14, 15},
    [WF_BF16] = {8, -126, 127},
    [WF_F32] = {24, -126, 127},
    [WF_F64] = {53, -1022, 1023},
};

/* The position of a magnitude among the format's values, which is also its bit pattern. */
static long double position_of(float_format format, long double magnitude)
{
    const long double per_binade = ldexpl(1, format.digits - 1);
    const long double infinity = per_binade * (format.most_exponent - format.least_exponent + 2);
    if (isinf(magnitude))
        return infinity;
    const int exponent =
        magnitude < ldexpl(1, format.least_exponent) ? format.least_exponent : ilogbl(magnitude);
    const long double significand = rintl(ldexpl(magnitude, format.digits - 1 - exponent));
    return fminl(per_binade * (exponent - format.least_exponent) + significand, infinity);
}

static uint16_t encode_half(float_format format, long double value)
{
    if (isnan(value))
        return 0x7FFF;
    return (uint16_t)((unsigned)position_of(format, fabsl(value)) | (signbit(value) ? 0x8000 : 0));
}

static long double decode_half(float_format format, uint16_t bits)
{
    const int per_binade = 1 << (format.digits - 1);
    const int binade = (bits & 0x7FFF) / per_binade, fraction = bits % per_binade;
    const int exponent = format.least_exponent + (binade > 0 ? binade - 1 : 0);
    long double magnitude = fraction ? NAN : INFINITY;
    if (exponent <= format.most_exponent)
        magnitude = ldexpl(fraction + (binade > 0 ? per_binade : 0), exponent - format.digits + 1);
    return bits & 0x8000 ? -magnitude : magnitude;
}

#define FOR_EACH_C_TYPE(X) \
    X(WF_BOOL, uint8_t)    \
    X(WF_I8, int8_t)       \
    X(WF_I16, int16_t)     \
    X(WF_I32, int32_t)     \
    X(WF_I64, int64_t)     \
    X(WF_U8, uint8_t)      \
    X(WF_U16, uint16_t)    \
    X(WF_U32, uint32_t)    \
    X(WF_U64, uint64_t)    \
    X(WF_F32, float)       \
    X(WF_F64, double)

static void store_element(wf_dtype dtype, void *data, size_t at, long double value)
{
#define STORE(name, type)                 \
    case name:                            \
        ((type *)data)[at] = (type)value; \
        return;
    switch (dtype) {
        FOR_EACH_C_TYPE(STORE)
    default:
        ((uint16_t *)data)[at] = encode_half(float_formats[dtype], value);
    }
}

static long double load_element(wf_dtype dtype, const void *data, size_t at)
{
#define LOAD(name, type) \
    case name:           \
        return ((const type *)data)[at];
    switch (dtype) {
        FOR_EACH_C_TYPE(LOAD)
    default:
        return decode_half(float_formats[dtype], ((const uint16_t *)data)[at]);
    }
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        FAIL_AT(__FILE__, __LINE__, "out of memory");
    return memory;
}

wf_array array_of_values(wf_context *context, wf_dtype dtype, wf_shape shape, size_t count,
                         const long double *values)
{
    int64_t size = 1;
    for (int64_t axis = 0; axis < shape.rank; axis++)
        size *= shape.extents[axis];
    assert_int_equal(count, size);
    void *data = allocate(count, wf_dtype_size(dtype));
    for (size_t at = 0; at < count; at++)
        store_element(dtype, data, at, values[at]);
    const wf_array array = wf_from_host(context, dtype, shape, data);
    free(data);
    return array;
}

static long double *read_values_at(const char *file, int line, wf_array array)
{
    check_status(file, line, wf_check(array), WF_OK, NULL);
    const wf_dtype dtype = wf_dtype_of(array);
    const size_t count = (size_t)wf_size(array);
    void *data = allocate(count, wf_dtype_size(dtype));
    check_status(file, line, wf_read(array, data, count * wf_dtype_size(dtype)), WF_OK, NULL);
    long double *values = allocate(count, sizeof *values);
    for (size_t at = 0; at < count; at++)
        values[at] = load_element(dtype, data, at);
    free(data);
    return values;
}

long double *read_values(wf_array array)
{
    return read_values_at(HERE, array);
}

long double ulps_between(wf_dtype dtype, long double actual, long double expected)
{
    if (isnan(actual) || isnan(expected))
        return isnan(actual) && isnan(expected) ? 0 : INFINITY;
    if (!dtype_is_float(dtype))
        return fabsl(actual - expected);
    const long double first = position_of(float_formats[dtype], fabsl(actual));
    const long double second = position_of(float_formats[dtype], fabsl(expected));
    return !signbit(actual) == !signbit(expected) ? fabsl(first - second) : first + second + 1;
}

void check_layout(const char *file, int line, wf_array array, wf_dtype dtype, wf_shape shape)
{
    check_status(file, line, wf_check(array), WF_OK, NULL);
    if (wf_dtype_of(array) != dtype)
        FAIL_AT(file, line, "the type is %s, not %s", wf_dtype_name(wf_dtype_of(array)),
                wf_dtype_name(dtype));
    if (wf_rank(array) != shape.rank)
        FAIL_AT(file, line, "the rank is %d, not %d", wf_rank(array), (int)shape.rank);
    for (int axis = 0; axis < shape.rank; axis++)
        if (wf_extent(array, axis) != shape.extents[axis])
            FAIL_AT(file, line, "axis %d has extent %lld, not %lld", axis,
                    (long long)wf_extent(array, axis), (long long)shape.extents[axis]);
}

void check_values(const char *file, int line, wf_array array, wf_dtype dtype, wf_shape shape,
                  double ulps, size_t count, const long double *expected)
{
    check_layout(file, line, array, dtype, shape);
    if ((size_t)wf_size(array) != count)
        FAIL_AT(file, line, "%zu values are listed for %lld elements", count,
                (long long)wf_size(array));
    long double *actual = read_values_at(file, line, array);
    for (size_t at = 0; at < count; at++) {
        const long double value = actual[at];
        if (ulps_between(dtype, value, expected[at]) > (dtype_is_float(dtype) ? ulps : 0)) {
            free(actual);
            FAIL_AT(file, line, "element %zu is %.20Lg, not %.20Lg", at, value, expected[at]);
        }
    }
    free(actual);
}

void check_same(const char *file, int line, wf_array array, wf_array expected, double ulps)
{
    long double *values = read_values_at(file, line, expected);
    check_values(file, line, array, wf_dtype_of(expected), wf_shape_of(expected), ulps,
                 (size_t)wf_size(expected), values);
    free(values);
}

void check_status(const char *file, int line, wf_status status, wf_status expected,
                  const char *part)
{
    if (status != expected)
        FAIL_AT(file, line, "the status is %d, not %d: %s", status, expected,
                status == WF_OK ? "no error" : wf_last_error());
    if (part)
        check_contains(file, line, wf_last_error(), part);
}

void check_contains(const char *file, int line, const char *string, const char *part)
{
    if (!strstr(string, part))
        FAIL_AT(file, line, "\"%s\" is not in:\n%s", part, string);
}
