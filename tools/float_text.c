#include "float_text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAY_DECIMALS = 8 };

/* `cutoff` is where an array turns to scientific notation. */
static const struct {
    int bits, least_exponent;
    double cutoff;
} formats[] = {
    [WF_F16] = {11, -14, 1e3},
    [WF_BF16] = {8, -126, 1e3},
    [WF_F32] = {24, -126, 1e6},
    [WF_F64] = {53, -1022, 1e8},
};

static double round_to(wf_dtype dtype, double real)
{
    if (real == 0 || !isfinite(real))
        return real;
    const int least = formats[dtype].least_exponent;
    const int shift = formats[dtype].bits - 1 - (ilogb(real) > least ? ilogb(real) : least);
    return ldexp(rint(ldexp(real, shift)), -shift);
}

static int larger(int first, int second)
{
    return first > second ? first : second;
}

static int exponent_of(const char *scientific)
{
    return (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
}

/* Writes the shortest scientific form of a finite value, and gives its digits after the point. */
static int shortest(wf_dtype dtype, double real, char word[WORD_BYTES])
{
    int decimals = 0;
    for (;; decimals++) {
        snprintf(word, WORD_BYTES, "%.*e", decimals, real);
        if (decimals == DBL_DECIMAL_DIG - 1 || round_to(dtype, strtod(word, NULL)) == real)
            return decimals;
    }
}

/* Writes a finite value with no padding, and gives its digits after the point. */
static int write_plain(float_layout layout, double real, char word[WORD_BYTES])
{
    int decimals = shortest(layout.dtype, real, word);
    if (!layout.scientific)
        decimals = larger(0, decimals - exponent_of(word));
    if (decimals > ARRAY_DECIMALS)
        decimals = ARRAY_DECIMALS;
    for (;; decimals--) {
        snprintf(word, WORD_BYTES, layout.scientific ? "%#.*e" : "%#.*f", decimals, real);
        if (word[strcspn(word, ".") + (size_t)decimals] != '0')
            return decimals;
    }
}

static const char *special_name(double real)
{
    return isnan(real) ? "nan" : real < 0 ? "-inf" : "inf";
}

static bool needs_scientific(wf_dtype dtype, const long double *values, size_t count)
{
    double least = INFINITY, most = 0;
    for (size_t at = 0; at < count; at++) {
        if (isfinite(values[at]) && values[at] != 0) {
            least = fmin(least, fabs((double)values[at]));
            most = fmax(most, fabs((double)values[at]));
        }
    }
    return most >= formats[dtype].cutoff || least < round_to(dtype, 1e-4) ||
           round_to(dtype, most / least) > 1e3;
}

/* The columns after the point. */
static int tail_of(float_layout layout)
{
    return layout.after + (layout.scientific ? 2 + layout.exponent : 0);
}

float_layout float_layout_for(wf_dtype dtype, const long double *values, size_t count)
{
    float_layout layout = {
        .dtype = dtype, .scientific = needs_scientific(dtype, values, count), .exponent = 2};
    int special = 0;
    for (size_t at = 0; at < count; at++) {
        const double real = (double)values[at];
        char word[WORD_BYTES];
        if (!isfinite(real)) {
            special = larger(special, (int)strlen(special_name(real)));
            continue;
        }
        layout.after = larger(layout.after, write_plain(layout, real, word));
        layout.before = larger(layout.before, (int)strcspn(word, "."));
        if (layout.scientific && abs(exponent_of(word)) >= 100)
            layout.exponent = 3;
    }
    layout.before = larger(layout.before, special - 1 - tail_of(layout));
    return layout;
}

void float_text_element(float_layout layout, double real, char word[WORD_BYTES])
{
    const int width = layout.before + 1 + tail_of(layout);
    char plain[WORD_BYTES];
    if (!isfinite(real)) {
        snprintf(word, WORD_BYTES, "%*s", width, special_name(real));
    } else if (layout.scientific) {
        snprintf(plain, sizeof plain, "%#.*e", layout.after, real);
        snprintf(word, WORD_BYTES, "%*.*se%+0*d", layout.before + 1 + layout.after,
                 (int)strcspn(plain, "e"), plain, layout.exponent + 1, exponent_of(plain));
    } else {
        const int padding = layout.after - write_plain(layout, real, plain);
        snprintf(word, WORD_BYTES, "%*.24s%*s", width - padding, plain, padding, "");
    }
}

void float_text_scalar(wf_dtype dtype, double real, char word[WORD_BYTES])
{
    if (!isfinite(real)) {
        snprintf(word, WORD_BYTES, "%s", special_name(real));
        return;
    }
    const int decimals = shortest(dtype, real, word);
    const double cutoff = dtype == WF_F64 ? 1e16 : formats[dtype].cutoff;
    if (real == 0 || (fabs(real) >= 1e-4 && fabs(real) < cutoff))
        snprintf(word, WORD_BYTES, "%.*f", larger(1, decimals - exponent_of(word)),
                 strtod(word, NULL));
}
