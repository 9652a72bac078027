#include "codegen/math/inline.h"

#include "codegen/math/polynomials.h"

#include <math.h>
#include <string.h>

/* Adding one of these rounds a small number to a whole one, which the sum's low bits then hold. */
#define ROUNDER 0x1.8p23
#define WIDE_ROUNDER 0x1.8p52

/* Up to here, three parts of pi reduce an argument to full relative accuracy. */
#define LARGEST_EASY_ANGLE 0x1p16

enum { FRACTION_BITS = 23, WIDE_FRACTION_BITS = 52, EXPONENT_BIAS = 127 };
enum { TWO_THIRDS_BITS = 0x3F2AAAAB };

#define POLYNOMIAL(code, x, terms) polynomial(code, x, terms, sizeof(terms) / sizeof((terms)[0]))

/* Horner's rule over pairs of terms, which halves the chain of dependent operations. */
static term polynomial(builder *code, term x, const double *terms, size_t count)
{
    const term square = term_binary(code, "fmul", x, x);
    size_t left = count - 1;
    term sum = term_constant(x, terms[left]);
    if (left % 2)
        sum = term_fma(code, x, sum, term_constant(x, terms[--left]));
    for (; left > 0; left -= 2) {
        const term pair =
            term_fma(code, x, term_constant(x, terms[left - 1]), term_constant(x, terms[left - 2]));
        sum = term_fma(code, sum, square, pair);
    }
    return sum;
}

static term scale_and_add(builder *code, term x, double factor, term addend)
{
    return term_fma(code, x, term_constant(x, factor), addend);
}

static term bits_of(builder *code, term x)
{
    return term_cast(code, "bitcast", x, x.type == LANE_F32 ? LANE_I32 : LANE_I64);
}

static term from_bits(builder *code, term bits)
{
    return term_cast(code, "bitcast", bits, bits.type == LANE_I32 ? LANE_F32 : LANE_F64);
}

static term magnitude(builder *code, term x)
{
    return from_bits(code, term_with(code, "and", bits_of(code, x), INT32_MAX));
}

static term sign_bit(builder *code, term x)
{
    return term_with(code, "and", bits_of(code, x), INT32_MIN);
}

static term flip_sign(builder *code, term x, term sign)
{
    return from_bits(code, term_binary(code, "xor", bits_of(code, x), sign));
}

/* `value` where `x` compares so with `limit`, which a NaN never does; elsewhere `otherwise`. */
static term replace(builder *code, term x, const char *comparison, double limit, double value,
                    term otherwise)
{
    return term_select(code, term_with(code, comparison, x, limit), term_constant(otherwise, value),
                       otherwise);
}

static term at_most(builder *code, term x, double limit)
{
    return replace(code, x, "fcmp ogt", limit, limit, x);
}

static term clamp(builder *code, term x, double least, double most)
{
    return at_most(code, replace(code, x, "fcmp olt", least, least, x), most);
}

/* 2^n, from an integer whose low nine bits are those of n. */
static term power_of_two(builder *code, term n)
{
    const term biased = term_with(code, "add", n, EXPONENT_BIAS);
    return from_bits(code, term_with(code, "shl", biased, FRACTION_BITS));
}

/* Gives q and n, such that exp(x) = (1 + q) * 2^n. The low 22 bits of `n` are n's. */
static term reduced_expm1(builder *code, term x, term *n)
{
    const double ln2_high = (float)M_LN2;
    const term rounded = scale_and_add(code, x, M_LOG2E, term_constant(x, ROUNDER));
    const term whole = term_with(code, "fsub", rounded, ROUNDER);
    const term rough = scale_and_add(code, whole, -ln2_high, x);
    const term r = scale_and_add(code, whole, ln2_high - M_LN2, rough);
    const term square = term_binary(code, "fmul", r, r);
    *n = bits_of(code, rounded);
    return term_fma(code, POLYNOMIAL(code, r, exp_terms), square, r);
}

/* Scales in two steps, so that overflow and subnormal results come out of the last multiply. */
static term write_exp(builder *code, const term *arguments, const char *library)
{
    (void)library;
    term n;
    const term q = reduced_expm1(code, clamp(code, arguments[0], -104, 89), &n);
    const term half = term_with(code, "ashr", n, 1);
    const term first = power_of_two(code, half);
    const term second = power_of_two(code, term_binary(code, "sub", n, half));
    return term_binary(code, "fmul", term_fma(code, q, first, first), second);
}

/* tanh(x) = e / (e + 2), where e = expm1(2x). */
static term write_tanh(builder *code, const term *arguments, const char *library)
{
    (void)library;
    term n;
    const term size = at_most(code, magnitude(code, arguments[0]), 10);
    const term q = reduced_expm1(code, term_binary(code, "fadd", size, size), &n);
    const term scale = power_of_two(code, n);
    const term e = term_fma(code, q, scale, term_with(code, "fsub", scale, 1));
    const term result = term_binary(code, "fdiv", e, term_with(code, "fadd", e, 2));
    return flip_sign(code, result, sign_bit(code, arguments[0]));
}

/* Gives m, from 2/3 to 4/3, and the whole float `exponent`, such that x = m * 2^exponent. */
static term split_normal(builder *code, term x, term *exponent)
{
    const term shifted = term_with(code, "sub", bits_of(code, x), TWO_THIRDS_BITS);
    *exponent =
        term_cast(code, "sitofp", term_with(code, "ashr", shifted, FRACTION_BITS), LANE_F32);
    const term fraction = term_with(code, "and", shifted, (1 << FRACTION_BITS) - 1);
    return from_bits(code, term_with(code, "add", fraction, TWO_THIRDS_BITS));
}

/* Negative, zero, subnormal, infinite or NaN, in one signed comparison. */
static term is_not_positive_normal(builder *code, term x)
{
    const term raised = term_with(code, "add", bits_of(code, x), 1 << FRACTION_BITS);
    return term_with(code, "icmp slt", raised, 2 << FRACTION_BITS);
}

static term log_of_normal(builder *code, term x)
{
    term exponent;
    const term f = term_with(code, "fsub", split_normal(code, x, &exponent), 1);
    const term square = term_binary(code, "fmul", f, f);
    const term near = term_fma(code, POLYNOMIAL(code, f, log_terms), square, f);
    return scale_and_add(code, exponent, M_LN2, near);
}

static term write_log(builder *code, const term *arguments, const char *library)
{
    const term result = log_of_normal(code, arguments[0]);
    return term_unless(code, result, is_not_positive_normal(code, arguments[0]), library, 1);
}

static term write_sin(builder *code, const term *arguments, const char *library)
{
    static const double pi_parts[] = {0x1.921fb6p1, -0x1.777a5cp-24, -0x1.ee59dap-49};
    const term size = magnitude(code, arguments[0]);
    const term rounded = scale_and_add(code, size, M_1_PI, term_constant(size, ROUNDER));
    const term half_turns = term_with(code, "fsub", rounded, ROUNDER);
    term r = size;
    for (size_t i = 0; i < sizeof pi_parts / sizeof pi_parts[0]; i++)
        r = scale_and_add(code, half_turns, -pi_parts[i], r);
    const term square = term_binary(code, "fmul", r, r);
    const term excess = term_binary(code, "fmul", POLYNOMIAL(code, square, sin_terms), square);
    /* Rounding can pass 1 by a unit, which asin or sqrt(1 - s * s) would turn into NaN. */
    const term sine = clamp(code, term_fma(code, excess, r, r), -1, 1);
    const term odd = term_with(code, "shl", bits_of(code, rounded), 31);
    const term result =
        flip_sign(code, sine, term_binary(code, "xor", odd, sign_bit(code, arguments[0])));
    const term rare = term_with(code, "fcmp ogt", size, LARGEST_EASY_ANGLE);
    return term_unless(code, result, rare, library, 1);
}

static term wide_log2(builder *code, term x)
{
    term exponent;
    const term m = term_cast(code, "fpext", split_normal(code, x, &exponent), LANE_F64);
    const term below = term_with(code, "fsub", m, 1);
    const term s = term_binary(code, "fdiv", below, term_with(code, "fadd", m, 1));
    const term ratio = POLYNOMIAL(code, term_binary(code, "fmul", s, s), wide_log2_terms);
    return term_fma(code, ratio, s, term_cast(code, "fpext", exponent, LANE_F64));
}

static term wide_exp2(builder *code, term x)
{
    const term rounded = term_with(code, "fadd", x, WIDE_ROUNDER);
    const term r = term_binary(code, "fsub", x, term_with(code, "fsub", rounded, WIDE_ROUNDER));
    const term fraction =
        term_fma(code, POLYNOMIAL(code, r, wide_exp2_terms), r, term_constant(r, 1));
    const term exponent = term_with(code, "shl", bits_of(code, rounded), WIDE_FRACTION_BITS);
    return from_bits(code, term_binary(code, "add", bits_of(code, fraction), exponent));
}

static term pow_unless_rare(builder *code, term usual, const term *arguments, const char *library)
{
    const term not_finite = term_with(code, "fcmp uge", magnitude(code, arguments[1]), INFINITY);
    const term odd_base = is_not_positive_normal(code, arguments[0]);
    return term_unless(code, usual, term_binary(code, "or", not_finite, odd_base), library, 2);
}

/* In float64, so that a power that float32 can hold comes out exactly. */
static term write_pow(builder *code, const term *arguments, const char *library)
{
    const term x = arguments[0], y = arguments[1];
    const term logarithm = wide_log2(code, x);
    const term product =
        term_binary(code, "fmul", logarithm, term_cast(code, "fpext", y, LANE_F64));
    const term power = wide_exp2(code, clamp(code, product, -160, 160));
    return pow_unless_rare(code, term_cast(code, "fptrunc", power, LANE_F32), arguments, library);
}

/* In float32, so its error grows with the logarithm of the result. */
static term write_rough_pow(builder *code, const term *arguments, const char *library)
{
    const term product = term_binary(code, "fmul", log_of_normal(code, arguments[0]), arguments[1]);
    return pow_unless_rare(code, write_exp(code, &product, library), arguments, library);
}

const inlined_function *inlined_function_find(const char *name, bool fast_math)
{
    static const inlined_function rough_pow = {"pow", true, write_rough_pow};
    if (fast_math && strcmp(name, rough_pow.name) == 0)
        return &rough_pow;
    static const inlined_function functions[] = {{"exp", false, write_exp},
                                                 {"log", true, write_log},
                                                 {"tanh", false, write_tanh},
                                                 {"sin", true, write_sin},
                                                 {"pow", true, write_pow}};
    for (size_t i = 0; i < sizeof functions / sizeof functions[0]; i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}
