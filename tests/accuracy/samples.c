#include "tests/accuracy/samples.h"

#include "codegen/scalar.h"

#include <float.h>
#include <math.h>

typedef struct format {
    int digits, least_exponent, most_exponent;
    double largest, least_normal;
} format;

static const format formats[] = {
    [WF_F16] = {11, -13, 16, 0x1.ffcp15, 0x1p-14},
    [WF_BF16] = {8, FLT_MIN_EXP, FLT_MAX_EXP, 0x1.fep127, FLT_MIN},
    [WF_F32] = {FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, FLT_MAX, FLT_MIN},
    [WF_F64] = {DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, DBL_MAX, DBL_MIN}};

enum { SPECIAL_SIZES = 18, SPECIALS = 2 * SPECIAL_SIZES };

static double special(const format *type, size_t which)
{
    const double least = ldexp(1, type->least_exponent - type->digits);
    const double sizes[SPECIAL_SIZES] = {0,
                                         least,
                                         type->least_normal - least,
                                         type->least_normal,
                                         0.5,
                                         1,
                                         2,
                                         2.5,
                                         3,
                                         M_PI / 2,
                                         M_PI,
                                         0x1.f67aa09f9f314p+1, /* negated, it is hard for lgamma */
                                         log(type->largest),
                                         log(least),
                                         ldexp(1, type->digits) - 1,
                                         type->largest,
                                         INFINITY,
                                         NAN};
    const double size = sizes[which / 2 % SPECIAL_SIZES];
    return which % 2 && !isnan(size) ? -size : size;
}

/* From -1 to 1, by SplitMix64. */
static double uniform(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return ldexp((double)(int64_t)(bits ^ bits >> 31), -63);
}

static int between(uint64_t *state, int low, int high)
{
    return low + (int)(fabs(uniform(state)) * (high - low));
}

static double draw(uint64_t *state, const format *type)
{
    const double first = uniform(state), significand = copysign(1, first) + first;
    const double nudge = ldexp(uniform(state), -between(state, 1, type->digits));
    switch (between(state, 0, 11)) {
    case 0:
    case 1:
        return ldexp(significand, between(state, type->least_exponent - 1, type->most_exponent));
    case 2: /* subnormal */
        return ldexp(first, type->least_exponent - between(state, 1, type->digits));
    case 3:
        return ldexp(significand, between(state, -type->digits, type->digits));
    case 4:
        return first;
    case 5:
        return 6 * first;
    case 6: /* to where erfc and float32's tgamma end */
        return 45 * first;
    case 7: /* to where the exponentials end */
        return 1.2 * type->most_exponent * first;
    case 8:
        return copysign(1, first) + nudge;
    case 9: /* the gamma functions' poles */
        return rint(first * first * first * 190) + nudge;
    default: /* the circular functions' zeros and poles */
        return rint(ldexp(first, between(state, 1, 30))) * (M_PI / 2);
    }
}

static void draw_operands(uint64_t *state, const format *type, double values[MOST_OPERANDS])
{
    for (int at = 0; at < MOST_OPERANDS; at++)
        values[at] = draw(state, type);
    if (between(state, 0, 4) == 0) {
        /* An exponent that spreads x's powers over the whole range, and a sum that cancels. */
        const double power = uniform(state) * 1.2 * type->most_exponent / log2(fabs(values[0]));
        values[1] = values[0] < 0 ? rint(power) : power;
        values[2] = -values[0] * values[1];
    }
}

void samples_draw(samples *batch, wf_dtype type, uint64_t number)
{
    const format *shape = &formats[type];
    uint64_t state = number;
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        double values[MOST_OPERANDS] = {special(shape, at), special(shape, at / SPECIALS),
                                        special(shape, at + at / SPECIALS)};
        if (number > 0 || at / SPECIALS >= SPECIALS)
            draw_operands(&state, shape, values);
        for (int operand = 0; operand < MOST_OPERANDS; operand++) {
            const double value = isnan(values[operand]) ? NAN : values[operand];
            batch->operands[operand][at] = scalar_narrow(type, (scalar){.real = value}).real;
        }
    }
}

void samples_mix_specials(samples *batch, wf_dtype type)
{
    uint64_t state = 0;
    for (size_t at = 0; at < SAMPLE_COUNT; at++) {
        for (int operand = 0; operand < MOST_OPERANDS; operand++) {
            const double value = special(&formats[type], (size_t)between(&state, 0, SPECIALS));
            batch->operands[operand][at] = scalar_narrow(type, (scalar){.real = value}).real;
        }
    }
}
