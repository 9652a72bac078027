#include "codegen/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements live in a word's low bytes");

typedef union single {
    float real;
    uint32_t bits;
} single;

/* Rounds once, to a format with this many significant bits and this range of exponents. */
static double round_to_format(double value, int precision, int lowest_exponent, double largest)
{
    if (!isfinite(value) || value == 0)
        return value;
    const int exponent = ilogb(value);
    const int unit = (exponent < lowest_exponent ? lowest_exponent : exponent) - precision + 1;
    const double rounded = ldexp(rint(ldexp(value, -unit)), unit);
    return fabs(rounded) > largest ? copysign(INFINITY, value) : rounded;
}

static uint64_t encode_float16(double value)
{
    const uint64_t sign = signbit(value) ? 0x8000 : 0;
    const double size = fabs(value);
    if (!isfinite(size))
        return sign | (isnan(size) ? 0x7E00 : 0x7C00);
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)ldexp(size, 10 - exponent));
}

static double decode_float16(uint64_t bits)
{
    const int field = (int)(bits >> 10) & 31, fraction = (int)bits & 1023;
    double size = field == 0 ? ldexp(fraction, -24) : ldexp(fraction + 1024, field - 25);
    if (field == 31)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

uint64_t scalar_encode(wf_dtype type, scalar value)
{
    switch (type) {
    case WF_F16:
        return encode_float16(value.real);
    case WF_BF16:
        return (single){.real = (float)value.real}.bits >> 16;
    case WF_F32:
        return (single){.real = (float)value.real}.bits;
    default:
        return value.natural & dtype_highest(dtype_unsigned_of(dtype_bytes(type)));
    }
}

scalar scalar_decode(wf_dtype type, uint64_t bits)
{
    switch (type) {
    case WF_F16:
        return (scalar){.real = decode_float16(bits)};
    case WF_BF16:
        return (scalar){.real = (single){.bits = (uint32_t)bits << 16}.real};
    case WF_F32:
        return (scalar){.real = (single){.bits = (uint32_t)bits}.real};
    default:
        return scalar_narrow(type, (scalar){.natural = bits});
    }
}

scalar scalar_load(wf_dtype type, const void *elements, int64_t position)
{
    const size_t size = wf_dtype_size(type);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + (size_t)position * size, size);
    return scalar_decode(type, bits);
}

void scalar_store(wf_dtype type, void *elements, int64_t position, scalar value)
{
    const size_t size = wf_dtype_size(type);
    const uint64_t bits = scalar_encode(type, value);
    memcpy((char *)elements + (size_t)position * size, &bits, size);
}

scalar scalar_narrow(wf_dtype type, scalar value)
{
    switch (type) {
    case WF_BOOL:
        return (scalar){.natural = value.natural != 0};
    case WF_F16:
        return (scalar){.real = round_to_format(value.real, 11, -14, 65504)};
    case WF_BF16:
        return (scalar){.real = round_to_format(value.real, 8, -126, 0x1.FEp127)};
    case WF_F32:
        return (scalar){.real = (float)value.real};
    case WF_F64:
        return value;
    default: {
        const uint64_t sign = dtype_is_signed(type) ? dtype_highest(type) + 1 : 0;
        return (scalar){.natural = (scalar_encode(type, value) ^ sign) - sign};
    }
    }
}

static scalar saturate(wf_dtype to, double value)
{
    if (isnan(value))
        return (scalar){.integer = 0};
    if (value <= (double)dtype_lowest(to))
        return (scalar){.integer = dtype_lowest(to)};
    if (value >= (double)dtype_highest(to))
        return (scalar){.natural = dtype_highest(to)};
    return value < 0 ? (scalar){.integer = (int64_t)value} : (scalar){.natural = (uint64_t)value};
}

/* Rounds to odd, so that narrowing the result rounds only once. */
static double integer_to_odd(wf_dtype from, scalar value)
{
    const bool negative = from != WF_U64 && value.integer < 0;
    uint64_t size = negative ? 0 - value.natural : value.natural;
    if (size >> 53 != 0 && size % 2048 != 0)
        size = (size - size % 2048) | 2048;
    return negative ? -(double)size : (double)size;
}

scalar scalar_cast(wf_dtype from, wf_dtype to, scalar value)
{
    if (dtype_is_float(from) && to == WF_BOOL)
        return (scalar){.natural = value.real != 0};
    if (dtype_is_float(from) && !dtype_is_float(to))
        return saturate(to, value.real);
    if (!dtype_is_float(from) && to == WF_F64)
        value.real = from == WF_U64 ? (double)value.natural : (double)value.integer;
    else if (!dtype_is_float(from) && dtype_is_float(to))
        value.real = integer_to_odd(from, value);
    return scalar_narrow(to, value);
}

/* Rewrites printf's "d.ddde+XX", whose point belongs to the locale. */
static void write_decimal(const char *scientific, char text[SCALAR_TEXT_BYTES])
{
    const char *sign = scientific[0] == '-' ? "-" : "", *marker = strrchr(scientific, 'e');
    const int exponent = (int)strtol(marker + 1, NULL, 10);
    char digits[18] = "00000000000000000";
    int count = 0;
    for (const char *next = scientific; next < marker; next++)
        if (*next >= '0' && *next <= '9')
            digits[count++] = *next;
    const bool plain = exponent >= -4 && exponent < 16;
    const int whole = plain && exponent > 0 ? exponent + 1 : 1;
    const int fraction = count > whole ? count - whole : 1;
    if (plain && exponent < 0)
        snprintf(text, SCALAR_TEXT_BYTES, "%s0.%.*s%.*s", sign, -exponent - 1, "000", count,
                 digits);
    else if (plain)
        snprintf(text, SCALAR_TEXT_BYTES, "%s%.*s.%.*s", sign, whole, digits, fraction,
                 digits + whole);
    else
        snprintf(text, SCALAR_TEXT_BYTES, "%s%c.%.*se%d", sign, digits[0], fraction, digits + 1,
                 exponent);
}

void scalar_format(wf_dtype type, scalar value, char text[SCALAR_TEXT_BYTES])
{
    if (type == WF_U64) {
        snprintf(text, SCALAR_TEXT_BYTES, "%" PRIu64, value.natural);
    } else if (!dtype_is_float(type)) {
        snprintf(text, SCALAR_TEXT_BYTES, "%" PRId64, value.integer);
    } else if (!isfinite(value.real)) {
        snprintf(text, SCALAR_TEXT_BYTES, "%f", isnan(value.real) ? NAN : value.real);
    } else {
        char scientific[SCALAR_TEXT_BYTES];
        for (int precision = 0; precision <= 16; precision++) {
            snprintf(scientific, sizeof scientific, "%.*e", precision, value.real);
            const scalar read = {.real = type == WF_F64 ? strtod(scientific, NULL)
                                                        : strtof(scientific, NULL)};
            if (scalar_narrow(type, read).real == value.real)
                break;
        }
        write_decimal(scientific, text);
    }
}
