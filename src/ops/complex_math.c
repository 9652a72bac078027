/* Complex element-wise functions, as formulas on the parts: z is x + yj, and w is u + vj. So they
 * fuse, and have gradients. Branch cuts, infinities and NaN are as in C's Annex G and NumPy. The
 * inverse functions and tanh use the identities in Kahan's "Branch Cuts for Complex Elementary
 * Functions".
 */
#include "src/graph/array.h"
#include "src/ops/complex.h"
#include "src/ops/promote.h"

#include <math.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { LARGEST_MULTIPLIED_POWER = 99 };

/* f(z * 1j) / 1j, with no arithmetic that could lose a zero's sign. */
#define TURNED(function) "t = " function "(complex(-y, x)); complex(imag(t), -real(t))"

/* A sine that is exactly 0 stays so, even if its factor is infinite. */
#define WEIGH "def weigh(a, b): return where((a == 0) & isinf(b), a, a * b)\n"

#define ORDERED(strict, last) "where(x == u, y " last " v, (x " strict " u) & (y == y) & (v == v))"

static const char *const formulas[OP_ELEMENTWISE_COUNT] = {
    [OP_ADD] = "complex(x + u, y + v)",
    [OP_SUBTRACT] = "complex(x - u, y - v)",
    [OP_MULTIPLY] = "complex(x * u - y * v, x * v + y * u)",
    /* Smith's method, with the divisor halved where its sum could overflow. */
    [OP_DIVIDE] =
        "wide = abs(u) >= abs(v); p = where(wide, u, v); q = where(wide, v, u)\n"
        "r = where(p == 0, 0, q / p); h = where(abs(p) > huge, 0.5, one); d = p * h + q * h * r\n"
        "k = where((abs(x) > huge) | (abs(y) > huge), 0.5, one); a = x * k; b = y * k\n"
        "d = where(p == 0, 0, d)\n"
        "complex(where(wide, a + b * r, a * r + b) / d * (h / k),\n"
        "        where(wide, b - a * r, b * r - a) / d * (h / k))",
    [OP_POW] =
        "l = log(z); t = exp(complex(u * real(l) - v * imag(l), u * imag(l) + v * real(l)))\n"
        "where((u == 0) & (v == 0), 1, where((x == 0) & (y == 0), where(u > 0, 0 * one, "
        "complex(nan, "
        "nan)), t))",
    [OP_NEGATIVE] = "complex(-x, -y)",
    [OP_POSITIVE] = "complex(x, y)",
    [OP_ABS] = "hypot(x, y)",
    [OP_SIGN] = "k = where(maximum(abs(x), abs(y)) > huge, 0.5, one); m = hypot(x * k, y * k)\n"
                "n = where(m == 0, 1, m); where(m == 0, 0, complex(x * k / n, y * k / n))",
    [OP_SQUARE] = "complex(x * x - y * y, x * y + x * y)",
    [OP_RECIPROCAL] = "1 / z",
    [OP_EQUAL] = "(x == u) & (y == v)",
    [OP_NOT_EQUAL] = "(x != u) | (y != v)",
    [OP_LESS] = ORDERED("<", "<"),
    [OP_LESS_EQUAL] = ORDERED("<", "<="),
    [OP_GREATER] = ORDERED(">", ">"),
    [OP_GREATER_EQUAL] = ORDERED(">", ">="),
    [OP_ISNAN] = "isnan(x) | isnan(y)",
    [OP_ISINF] = "isinf(x) | isinf(y)",
    [OP_ISFINITE] = "isfinite(x) & isfinite(y)",
    [OP_MINIMUM] = "where(isnan(z) | (z <= w), z, w)",
    [OP_MAXIMUM] = "where(isnan(z) | (z >= w), z, w)",
    [OP_WHERE] = "complex(where(c, x, u), where(c, y, v))",
    [OP_LOGICAL_AND] = "(z != 0) & (w != 0)",
    [OP_LOGICAL_OR] = "(z != 0) | (w != 0)",
    [OP_LOGICAL_XOR] = "(z != 0) ^ (w != 0)",
    [OP_LOGICAL_NOT] = "z == 0",
    [OP_ROUND] = "complex(round(x), round(y))",
    [OP_SQRT] =
        "m = maximum(abs(x), abs(y)); k = where(m > huge, 0.5, where(m < tiny, 2.0 ** 30, one))\n"
        "a = x * k * k; t = sqrt((abs(a) + hypot(a, y * k * k)) * 0.5) / k\n"
        "t = where(isinf(y), inf, t)\n"
        "s = where(isinf(y), inf, abs(y) / where(t == 0, 1, t + t))\n"
        "complex(where(x < 0, s, t), copysign(where(x < 0, t, s), y))",
    [OP_RSQRT] = "1 / sqrt(z)",
    [OP_EXP] = WEIGH "big = x > 80; e = exp(where(big, x * 0.5, x)); f = where(big, e, 1)\n"
                     "a = where((x == -inf) & ~isfinite(y), 0, y)\n"
                     "complex(where((x == inf) & ~isfinite(y), inf, e * cos(a) * f),\n"
                     "        where(isnan(x) & (y == 0), y, weigh(weigh(sin(a), e), f)))",
    [OP_EXP2] = "exp(z * 0.6931471805599453)",
    [OP_EXPM1] = "t = exp(z); s = sin(y * 0.5)\n"
                 "complex(where(abs(x) < 1, expm1(x) * cos(y) - 2 * s * s, real(t) - 1), imag(t))",
    [OP_LOG] =
        "a = maximum(abs(x), abs(y)); b = minimum(abs(x), abs(y))\n"
        "k = where(a > huge, 0.5, where(a < tiny, 2.0 ** 60, one)); m = hypot(x * k, y * k)\n"
        "near = (m > 0.71) & (m < 1.73) & (k == 1)\n"
        "complex(where(near, 0.5 * log1p((a - 1) * (a + 1) + b * b), log(m) - log(k)), "
        "atan2(y, x))",
    [OP_LOG2] = "log(z) * 1.4426950408889634",
    [OP_LOG10] = "log(z) * 0.4342944819032518",
    [OP_LOG1P] = "t = log(complex(1 + x, y)); small = (abs(x) < 0.5) & (abs(y) < 0.5)\n"
                 "complex(where(small, 0.5 * log1p(x * (2 + x) + y * y), real(t)), imag(t))",
    [OP_SINH] =
        WEIGH "big = abs(x) > 80; h = where(big, x * 0.5, x); f = where(big, 2 * cosh(h), 1)\n"
              "complex(where(((x == 0) | isinf(x)) & ~isfinite(y), x, sinh(h) * cos(y) * f),\n"
              "        where(isnan(x) & (y == 0), y, weigh(weigh(sin(y), cosh(h)), f)))",
    [OP_COSH] =
        WEIGH "big = abs(x) > 80; h = where(big, x * 0.5, x); f = where(big, 2 * cosh(h), 1)\n"
              "flat = ((x == 0) & ~isfinite(y)) | (isnan(x) & (y == 0))\n"
              "complex(where(isinf(x) & ~isfinite(y), inf, cosh(h) * cos(y) * f),\n"
              "        where(flat, 0, weigh(weigh(sin(y), sinh(h)), f)))",
    [OP_TANH] = "big = abs(x) > 20; t = tan(y); b = 1 + t * t; s = sinh(where(big, 0, x))\n"
                "d = 1 + b * s * s; e = exp(-abs(x))\n"
                "p = where(big, copysign(1, x), b * sqrt(1 + s * s) * s / d)\n"
                "q = where(isinf(x), copysign(0, t), where(big, 4 * t / b * e * e, t / d))\n"
                "complex(where(isfinite(y) | isinf(x), p, where(x == 0, x, nan)),\n"
                "        where(isnan(x) & (y == 0), y, q))",
    [OP_SIN] = TURNED("sinh"),
    [OP_COS] = "cosh(complex(-y, x))",
    [OP_TAN] = TURNED("tanh"),
    [OP_ACOS] = "p = sqrt(complex(1 - x, -y)); q = sqrt(complex(1 + x, y))\n"
                "far = (abs(x) > huge) | (abs(y) > huge)\n"
                "r = where(far, atan2(abs(y), x), 2 * atan2(real(p), real(q)))\n"
                "complex(where((x == 0) & isnan(y), pi / 2, r),\n"
                "        where(far, copysign(real(log(z)) + 0.6931471805599453, -y),\n"
                "              asinh(real(q) * imag(p) - imag(q) * real(p))))",
    [OP_ASIN] = "p = sqrt(complex(1 - x, -y)); q = sqrt(complex(1 + x, y))\n"
                "far = (abs(x) > huge) | (abs(y) > huge)\n"
                "r = atan2(x, where(far, abs(y), real(p) * real(q) - imag(p) * imag(q)))\n"
                "complex(where((x == 0) & isnan(y), x, r), -imag(acos(z)))",
    [OP_ACOSH] = "t = acos(z); complex(abs(imag(t)), copysign(real(t), y))",
    [OP_ASINH] = TURNED("asin"),
    [OP_ATANH] =
        "m = hypot(x * 0.5, y * 0.5); far = m > 1e17; a = abs(x); d = hypot(1 - a, y)\n"
        "r = where(d < 1e-17, 0.5 * (0.6931471805599453 - log(d)), 0.25 * log1p(4 * a / d / d))\n"
        "r = where(isinf(m) | ((x == 0) & isnan(y)), 0, where(far, a * 0.25 / m / m, r))\n"
        "s = 0.5 * atan2(y + y, (1 - x) * (1 + x) - y * y)\n"
        "complex(copysign(r, x), where(far & ~isnan(y), copysign(pi / 2, y), s))",
    [OP_ATAN] = TURNED("atanh"),
    [OP_SIGMOID] = "1 / (1 + exp(-z))",
};

/* A real factor or divisor scales each part, and so an infinite part spoils only itself. */
static const char *find_formula(operation which, const operand *pair)
{
    if (which == OP_MULTIPLY && !dtype_is_complex(pair[0].dtype))
        return "complex(x * u, x * v)";
    if ((which == OP_MULTIPLY || which == OP_DIVIDE) && !dtype_is_complex(pair[1].dtype))
        return which == OP_MULTIPLY ? "complex(x * u, y * u)" : "complex(x / u, y / u)";
    return formulas[which];
}

static wf_array multiply_out(wf_array base, int exponent)
{
    wf_array result = {0};
    for (int left = abs(exponent); left > 0; left /= 2) {
        if (left % 2)
            result = wf_is_no_array(result) ? wf_positive(base) : wf_mul(result, base);
        if (left > 1)
            base = wf_square(base);
    }
    return exponent < 0 ? wf_reciprocal(result) : result;
}

static wf_array apply(wf_context *context, operation which, const wf_array *arrays,
                      const operand *operands)
{
    const operation_row *row = &operation_table[which];
    const int skipped = which == OP_WHERE, count = row->arity - skipped;
    const operand *pair = operands + skipped;
    const wf_dtype dtype = promote_operands(context, (size_t)count, pair);
    if (!dtype_is_complex(dtype))
        return wf_where(wf_astype(arrays[0], WF_BOOL), arrays[1], arrays[2]);
    const char *formula = count < 3 ? find_formula(which, pair) : "z * w + c";
    if (!formula)
        return array_error(
            error_set(WF_ERROR_TYPE, "%s: not defined for %s", row->name, wf_dtype_name(dtype)));
    const bool is_single = dtype == WF_C64;
    const wf_array one = array_literal(wf_real(1));
    static const char *const names[] = {"z", "x", "y", "w", "u", "v", "c", "huge", "tiny", "one"};
    wf_array values[] = {[6] = arrays[skipped ? 0 : row->arity - 1],
                         array_literal(wf_real(is_single ? 0x1p125 : 0x1p1021)),
                         array_literal(wf_real(is_single ? 0x1p-120 : 0x1p-1016)),
                         /* A choice between two weak numbers would be float64. */
                         is_single ? wf_astype(one, WF_F32) : one};
    for (int at = 0; at < count && at < 2; at++) {
        wf_array *own = &values[(ptrdiff_t)3 * at];
        const bool is_complex = dtype_is_complex(pair[at].dtype);
        own[0] = arrays[skipped + at];
        if (!operand_is_weak(&pair[at]))
            own[0] = wf_astype(own[0], is_complex ? dtype : dtype_real_of(dtype));
        own[1] = operand_is_weak(&pair[at]) && !is_complex
                     ? wf_mul(own[0], array_literal(wf_real(1)))
                     : wf_real_part(own[0]);
        own[2] = is_complex ? wf_imag_part(own[0]) : array_literal(wf_real(0));
        if (!is_complex && !operand_is_weak(&pair[at]))
            own[2] = wf_astype(own[2], dtype_real_of(dtype));
    }
    double exponent = 0;
    if (which == OP_POW && !dtype_is_complex(pair[0].dtype))
        values[0] = wf_complex_from(values[1], values[2]);
    else if (which == OP_POW && !pair[1].array && !dtype_is_complex(pair[1].dtype))
        (void)wf_read_real(values[4], &exponent);
    if (exponent == 0.5)
        return wf_sqrt(values[0]);
    if (exponent != 0 && fabs(exponent) <= LARGEST_MULTIPLIED_POWER && exponent == trunc(exponent))
        return multiply_out(values[0], (int)exponent);
    return wf_expr(context, formula, sizeof values / sizeof *values, names, values);
}

wf_array complex_apply(wf_context *context, operation which, const wf_array *arrays,
                       const operand *operands)
{
    const wf_scope scope = wf_scope_begin();
    return wf_scope_return(scope, apply(context, which, arrays, operands));
}
