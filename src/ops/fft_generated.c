/* A transform from element-wise operations. Stockham's passes need no reordering, and each is one
 * kernel. A length with a large prime factor becomes a convolution, by Bluestein's method. */
#include "codegen/dtype.h"
#include "src/graph/array.h"
#include "src/graph/context.h"
#include "src/graph/shape.h"
#include "src/ops/complex.h"
#include "src/ops/composite.h"
#include "src/ops/create.h"
#include "src/ops/fft.h"
#include "src/ops/scan.h"

#include <math.h>
#include <weft/weft.h>

enum { LARGEST_RADIX = 8 }; /* twice this is the longest stack that one kernel unrolls */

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
    for (int factor = 2; factor <= LARGEST_RADIX; factor++)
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

/* Between passes, the elements of each sequence lie `blocks * run` apart. The real parts of `run`
 * neighbours come together, and then their imaginary parts, so that one kernel stores both. */
typedef struct progress {
    wf_array reals;
    int64_t length, blocks, run;
} progress;

/* Leaves sequences that are shorter by `radix`, and that much further apart. Swapping the parts
 * before and after turns the direction round. */
static progress take_pass(progress from, int radix, bool is_forward)
{
    const int64_t rest = from.length / radix;
    const wf_array x = wf_reshape(from.reals, WF_SHAPE(-1, radix, rest, from.blocks, 2, from.run));
    if (wf_check(x) != WF_OK)
        return (progress){.reals = x};
    parts values[LARGEST_RADIX], terms[LARGEST_RADIX], twiddles[LARGEST_RADIX];
    for (int at = 0; at < radix; at++)
        values[at] =
            (parts){WF_SLICE(x, WF_WHOLE, WF_AT(at), WF_WHOLE, WF_WHOLE, WF_AT(!is_forward)),
                    WF_SLICE(x, WF_WHOLE, WF_AT(at), WF_WHOLE, WF_WHOLE, WF_AT(is_forward))};
    butterfly(values, radix, 1, terms);
    const wf_array positions = create_positions(wf_context_of(x), WF_SHAPE(rest, 1, 1));
    const wf_array angle =
        wf_mul(wf_astype(positions, wf_dtype_of(x)), constant(-2 * PI / (double)from.length));
    wf_array stored[2 * LARGEST_RADIX];
    for (int at = 0; at < radix; at++) {
        if (at > 0 && rest > 1) {
            twiddles[at] = at == 1 ? (parts){wf_cos(angle), wf_sin(angle)}
                                   : multiply(twiddles[at / 2], twiddles[at - at / 2]);
            terms[at] = multiply(terms[at], twiddles[at]);
        }
        stored[2 * at + !is_forward] = terms[at].real;
        stored[2 * at + is_forward] = terms[at].imaginary;
    }
    return (progress){composite_store(wf_stack(2, 2 * (size_t)radix, stored)), rest, radix,
                      from.blocks * from.run};
}

static wf_array stockham(wf_array x, int axis, bool is_forward)
{
    if (wf_check(x) != WF_OK || wf_extent(x, axis) == 1)
        return x;
    wf_shape shape = wf_shape_of(x);
    if (gpu_fft_fits(wf_context_of(x)->device, dtype_real_of(wf_dtype_of(x)), shape.extents[axis]))
        return complex_from_pairs(fft_on_gpu(complex_to_pairs(x), axis, !is_forward));
    progress now = {complex_to_pairs(x), shape.extents[axis],
                    extents_product(shape.extents, axis + 1, shape.rank), 1};
    while (now.length > 1 && wf_check(now.reals) == WF_OK) {
        int radix = LARGEST_RADIX;
        while (now.length % radix != 0)
            radix--;
        now = take_pass(now, radix, is_forward);
    }
    if (wf_check(now.reals) != WF_OK)
        return now.reals;
    const int64_t inner = extents_product(shape.extents, axis + 1, shape.rank);
    const wf_array split =
        wf_reshape(now.reals, WF_SHAPE(-1, now.blocks, 2, now.run / inner, inner));
    const wf_array pairs = wf_permute_dims(split, WF_AXES(0, 1, 3, 4, 2));
    shape.extents[shape.rank++] = 2;
    return complex_from_pairs(wf_reshape(pairs, shape));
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
    const wf_array filter =
        wf_conj(WF_CONCAT(axis, fft_resize(chirp, axis, padded - length + 1),
                          scan_slice_along(chirp, axis, WF_STEP(length - 1, 0, -1))));
    const wf_array spectrum =
        wf_mul(stockham(fft_resize(wf_mul(x, chirp), axis, padded), axis, true),
               wf_mul(stockham(filter, axis, true), constant(1 / (double)padded)));
    return wf_mul(fft_resize(stockham(spectrum, axis, false), axis, length), chirp);
}

wf_array fft_generate(fft_kind kind, wf_array x, int axis, int64_t length)
{
    if (kind == FFT_FROM_REAL)
        x = wf_complex_from(x, constant(0));
    if (kind == FFT_TO_REAL)
        x = WF_CONCAT(axis, x,
                      wf_conj(scan_slice_along(x, axis, WF_STEP((length - 1) / 2, 0, -1))));
    if (wf_check(x) != WF_OK)
        return x;
    int64_t rest = length;
    while (rest > 1 && smallest_factor(rest) <= LARGEST_RADIX)
        rest /= smallest_factor(rest);
    x = (rest > 1 ? bluestein : stockham)(x, axis, kind == FFT_FORWARD || kind == FFT_FROM_REAL);
    return kind == FFT_FROM_REAL ? fft_resize(x, axis, length / 2 + 1)
           : kind == FFT_TO_REAL ? wf_real_part(x)
                                 : x;
}
