/* A transform from element-wise operations. Stockham's passes need no reordering, and each is one
 * kernel. A length with a large prime factor becomes a convolution, by Bluestein's method. */
#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/graph/shape.h"
#include "src/ops/create.h"
#include "src/ops/fft.h"

#include <math.h>
#include <weft/weft.h>

enum { LARGEST_PRIME = 13, LARGEST_RADIX = 16, PREFERRED_RADIX = 8 };

static const double PI = 3.14159265358979323846;

/* A complex array as two real ones, which a CPU's vectors load without shuffles. */
typedef struct parts {
    wf_array real, imaginary;
} parts;

static wf_array constant(double value)
{
    return array_literal(wf_real(value));
}

static parts add(parts x, parts y)
{
    return (parts){wf_add(x.real, y.real), wf_add(x.imaginary, y.imaginary)};
}

static parts subtract(parts x, parts y)
{
    return (parts){wf_sub(x.real, y.real), wf_sub(x.imaginary, y.imaginary)};
}

static parts multiply(parts x, parts y)
{
    return (parts){wf_sub(wf_mul(x.real, y.real), wf_mul(x.imaginary, y.imaginary)),
                   wf_add(wf_mul(x.real, y.imaginary), wf_mul(x.imaginary, y.real))};
}

/* x * exp(-2 pi i * turn / whole) */
static parts rotate(parts x, int turn, int whole)
{
    for (turn = turn % whole * 4; turn >= whole; turn -= whole)
        x = (parts){x.imaginary, wf_negative(x.real)};
    const double angle = -PI / 2 * turn / whole;
    return turn == 0 ? x : multiply(x, (parts){constant(cos(angle)), constant(sin(angle))});
}

static int64_t smallest_factor(int64_t number)
{
    for (int factor = 2; factor <= LARGEST_PRIME; factor++)
        if (number % factor == 0)
            return factor;
    return number;
}

/* Transforms `count` values that lie `stride` apart. Recurses once for each factor of `count`. */
static void butterfly(const parts *values, int count, int stride, parts *terms)
{
    if (count == 1) {
        *terms = *values;
        return;
    }
    const int factor = (int)smallest_factor(count), rest = count / factor;
    parts inner[LARGEST_RADIX];
    for (int at = 0; at < factor; at++)
        butterfly(&values[at * stride], rest, stride * factor, &inner[at * rest]);
    for (int term = 0; factor == 2 && term < rest; term++) {
        const parts odd = rotate(inner[rest + term], term, count);
        terms[term] = add(inner[term], odd);
        terms[rest + term] = subtract(inner[term], odd);
    }
    for (int term = 0; factor > 2 && term < count; term++) {
        terms[term] = inner[term % rest];
        for (int at = 1; at < factor; at++)
            terms[term] =
                add(terms[term], rotate(inner[at * rest + term % rest], at * term, count));
    }
}

/* `x` holds sequences of `length` elements that lie `stride` apart. Leaves sequences that are
 * shorter by `radix`, and that much further apart. */
static parts take_pass(parts x, int64_t length, int64_t stride, int radix)
{
    const int64_t rest = length / radix;
    const wf_shape shape = WF_SHAPE(-1, radix, rest, stride);
    x = (parts){wf_reshape(x.real, shape), wf_reshape(x.imaginary, shape)};
    parts values[LARGEST_RADIX], terms[LARGEST_RADIX], twiddles[LARGEST_RADIX];
    for (int at = 0; at < radix; at++) {
        const wf_index row[] = {WF_WHOLE, WF_AT(at)};
        values[at] = (parts){wf_slice(x.real, 2, row), wf_slice(x.imaginary, 2, row)};
    }
    butterfly(values, radix, 1, terms);
    const wf_array positions = create_positions(wf_context_of(x.real), WF_SHAPE(rest, 1));
    const wf_array angle =
        wf_mul(wf_astype(positions, wf_dtype_of(x.real)), constant(-2 * PI / (double)length));
    wf_array reals[LARGEST_RADIX], imaginaries[LARGEST_RADIX];
    for (int at = 0; at < radix; at++) {
        if (at > 0 && rest > 1) {
            twiddles[at] = at == 1 ? (parts){wf_cos(angle), wf_sin(angle)}
                                   : multiply(twiddles[at / 2], twiddles[at - at / 2]);
            terms[at] = multiply(terms[at], twiddles[at]);
        }
        reals[at] = terms[at].real;
        imaginaries[at] = terms[at].imaginary;
    }
    return (parts){wf_stack(2, (size_t)radix, reals), wf_stack(2, (size_t)radix, imaginaries)};
}

static int choose_radix(int64_t length)
{
    if (length <= LARGEST_RADIX)
        return (int)length;
    for (int radix = PREFERRED_RADIX; radix > 1; radix--)
        if (length % radix == 0)
            return radix;
    return (int)smallest_factor(length);
}

/* Swapping the parts before and after turns the direction round. */
static wf_array stockham(wf_array x, int axis, bool is_forward)
{
    const wf_shape shape = wf_shape_of(x);
    const wf_array real = wf_real_part(x), imaginary = wf_imag_part(x);
    parts now = is_forward ? (parts){real, imaginary} : (parts){imaginary, real};
    int64_t stride = extents_product(shape.extents, axis + 1, shape.rank);
    for (int64_t length = shape.extents[axis]; length > 1 && wf_check(now.real) == WF_OK;) {
        const int radix = choose_radix(length);
        now = take_pass(now, length, stride, radix);
        length /= radix;
        stride *= radix;
    }
    now = (parts){wf_reshape(now.real, shape), wf_reshape(now.imaginary, shape)};
    return is_forward ? wf_complex_from(now.real, now.imaginary)
                      : wf_complex_from(now.imaginary, now.real);
}

static wf_array bluestein(wf_array x, int axis, bool is_forward)
{
    const int64_t length = wf_extent(x, axis);
    int64_t padded = 1;
    while (padded < 2 * length - 1)
        padded *= 2;
    /* The squares are reduced as integers, to lie between -length and length. */
    const wf_array positions =
        wf_astype(create_positions_along(wf_context_of(x), wf_rank(x), axis, length), WF_I64);
    const wf_array shifted = wf_add(wf_mul(positions, positions), wf_int(length));
    const wf_array squares = wf_sub(wf_remainder(shifted, wf_int(2 * length)), wf_int(length));
    const wf_array angle = wf_mul(wf_astype(squares, dtype_real_of(wf_dtype_of(x))),
                                  constant((is_forward ? -PI : PI) / (double)length));
    const wf_array chirp = wf_complex_from(wf_cos(angle), wf_sin(angle));
    const wf_array filter = wf_conj(WF_CONCAT(axis, fft_resize(chirp, axis, padded - length + 1),
                                              fft_slice(chirp, axis, length - 1, 0, -1)));
    const wf_array spectrum =
        wf_mul(stockham(fft_resize(wf_mul(x, chirp), axis, padded), axis, true),
               wf_mul(stockham(filter, axis, true), constant(1 / (double)padded)));
    return wf_mul(fft_resize(stockham(spectrum, axis, false), axis, length), chirp);
}

wf_array fft_generate(fft_kind kind, wf_array x, int axis, int64_t length)
{
    if (kind == FFT_TO_REAL)
        x = WF_CONCAT(axis, x, wf_conj(fft_slice(x, axis, (length - 1) / 2, 0, -1)));
    if (wf_check(x) != WF_OK)
        return x;
    int64_t rest = length;
    while (rest > 1 && smallest_factor(rest) <= LARGEST_PRIME)
        rest /= smallest_factor(rest);
    x = (rest > 1 ? bluestein : stockham)(x, axis, kind == FFT_FORWARD || kind == FFT_FROM_REAL);
    return kind == FFT_FROM_REAL ? fft_resize(x, axis, length / 2 + 1)
           : kind == FFT_TO_REAL ? wf_real_part(x)
                                 : x;
}
