/* Random data: floats in [0, 1), integers in [0, 100). The input's name is the seed. */
#include "input.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static outcome parse_shape(const input_request *request, const char *at, wf_shape *shape,
                           size_t *count)
{
    *count = 1;
    for (at += strspn(at, " "); *at >= '0' && *at <= '9'; at += strspn(at, " ")) {
        char *end;
        errno = 0;
        const long long extent = strtoll(at, &end, 10);
        if (shape->rank == WF_MAX_RANK)
            return report_failure("%s has a rank above %d", request->name, WF_MAX_RANK);
        if (errno == ERANGE || __builtin_mul_overflow(*count, extent, count))
            return report_failure("%s=%s has too many elements", request->name, request->value);
        shape->extents[shape->rank++] = extent;
        at = end + strspn(end, " ");
        if (*at != ',')
            break;
        at++;
    }
    if (strcmp(at, "]") != 0)
        return report_misuse("%s=%s: a shape is written as in f32[512,512]", request->name,
                             request->value);
    return SUCCEEDED;
}

static void seed_from(const char *name, unsigned short state[3])
{
    for (size_t at = 0; name[at]; at++) {
        state[at % 3] ^= (unsigned char)name[at];
        erand48(state);
    }
}

/* As `draws` calls of erand48 would, by squaring the step that POSIX gives for it. */
static void skip_ahead(unsigned short state[3], uint64_t draws)
{
    uint64_t value = state[0] | (uint64_t)state[1] << 16 | (uint64_t)state[2] << 32;
    for (uint64_t factor = 0x5DEECE66D, term = 0xB; draws > 0; draws >>= 1) {
        if (draws & 1)
            value = value * factor + term;
        term *= factor + 1;
        factor *= factor;
    }
    for (int word = 0; word < 3; word++)
        state[word] = (unsigned short)(value >> (16 * word));
}

/* A value in [0, 1), rounded toward zero. */
static uint16_t half_bits(double real)
{
    const int exponent = real < 0x1p-14 ? -14 : ilogb(real);
    return (uint16_t)((exponent + 14) * 1024 + (int)ldexp(real, 10 - exponent));
}

static uint16_t bfloat_bits(float real)
{
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (uint16_t)(bits >> 16);
}

static void store(wf_dtype dtype, void *data, size_t at, double real)
{
    const float single = (float)(int32_t)(real * 0x1p24) * 0x1p-24F;
    const uint8_t whole = (uint8_t)(real * (dtype == WF_BOOL ? 2 : 100));
    if (dtype == WF_F32)
        ((float *)data)[at] = single;
    else if (dtype == WF_F64)
        ((double *)data)[at] = real;
    else if (dtype == WF_F16 || dtype == WF_BF16)
        ((uint16_t *)data)[at] = dtype == WF_F16 ? half_bits(real) : bfloat_bits(single);
    else if (dtype == WF_I64 || dtype == WF_U64)
        ((uint64_t *)data)[at] = whole;
    else if (dtype == WF_I32 || dtype == WF_U32)
        ((uint32_t *)data)[at] = whole;
    else if (dtype == WF_I16 || dtype == WF_U16)
        ((uint16_t *)data)[at] = whole;
    else
        ((uint8_t *)data)[at] = whole;
}

outcome input_random(const input_request *request, wf_dtype dtype, const char *extents,
                     wf_array *array, void **borrowed)
{
    wf_shape shape = {0};
    size_t count;
    REQUIRE(parse_shape(request, extents, &shape, &count));
    size_t skipped = 0;
    if (shape.rank > 0 && shape.extents[0] > 0) {
        const size_t row_size = count / (size_t)shape.extents[0];
        const wf_index rows = input_rows(request, shape.extents[0]);
        shape.extents[0] = rows.stop - rows.start;
        skipped = (size_t)rows.start * row_size;
        count = (size_t)shape.extents[0] * row_size;
    }
    void *data = allocate_or_exit(count, wf_dtype_size(dtype));
    if (request->shape_only) {
        /* Pages that nothing touches take no memory. */
        *borrowed = data;
        *array = wf_wrap(request->context, dtype, shape, data);
        return report_status(wf_check(*array));
    }
    unsigned short state[3] = {0};
    seed_from(request->name, state);
    const size_t parts = dtype == WF_C64 || dtype == WF_C128 ? 2 : 1;
    skip_ahead(state, parts * skipped);
    for (size_t at = 0; at < parts * count; at++)
        store(dtype == WF_C64    ? WF_F32
              : dtype == WF_C128 ? WF_F64
                                 : dtype,
              data, at, erand48(state));
    *array = wf_from_host(request->context, dtype, shape, data);
    free(data);
    return report_status(wf_check(*array));
}
