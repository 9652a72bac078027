"""Sorting, searching, windows, bins and segments, and what NumPy and SciPy give for them."""

import itertools
import re

import numpy as np
from scipy import sparse

GENERATOR = np.random.default_rng(17)
SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0, -np.nan, 1e-40, -1e-40]

ARRAYS = {
    # Quarters, so that there are ties and sums are exact.
    "deck": (GENERATOR.integers(-20, 20, (3, 40)) * 0.25).astype(np.float32),
    "wild": GENERATOR.permutation([*SPECIAL, *SPECIAL, *range(-3, 5)]).astype(np.float32),
    "knots": np.array([-4, -1.5, 0, 0, 0.5, 3]),
    "cuts": np.array([0, 0, 3, 4, 4, 21, 40], np.int32),
    "picks": GENERATOR.integers(0, 7, 40).astype(np.int32),
}

SORTS = """
sort(t); sort(t, 0); sort(t, axis=None); sort(t, 3); sort(k); sort(e, 0); sort(e, 1); sort(t[:1], 0)
sort(holes); sort(holes, descending=True); sort(deck[:, :16]); sort(deck[:, :17]); sort(deck.T, 0)
sort(wild); sort(wild, descending=True); sort(float64(wild)); sort(float16(wild), kind='stable')
sort(deck > 0); sort(t > 8); sort(uint8(t * 15), None, descending=True); sort(t, descending=True)
sort(int64(deck * 4) << 58); sort(uint64(picks) << 61, descending=True); sort(v, kind='best')
sort(uint32(picks) << 29); sort(int32(deck * 4), descending=True); sort(wild[:13])
argsort(t % 3); argsort(t % 3, 1, descending=True); argsort(e, 1); argsort(t[:1], 0); argsort(holes)
argsort(wild); argsort(wild, descending=True); argsort(wild[:10]); argsort(wild[:11])
argsort(wild[9:18], descending=True); argsort(float64(wild), descending=True); argsort(deck.T, 0)
argsort(picks, descending=True); argsort(uint64(picks) << 61); argsort(deck, None); argsort(t > 8)
top_k(deck, 3)[0]; top_k(deck, 3)[1]; top_k(t, 2, 1, mode='smallest')[1]; top_k(wild, 23)[0]
top_k(v, 0)[0]; top_k(v, 8)[0]; top_k(v, -1)[1]
searchsorted(knots, deck); searchsorted(knots, deck, 'right'); searchsorted(v, 3)
searchsorted(sort(wild), wild); searchsorted(sort(wild), wild, side='right'); searchsorted(t, 1)
searchsorted(float32([0.7, 0.9]), 0.7); searchsorted(float16([2048, 2050]), 2049)
unique_counts(picks).counts; unique_all(picks).inverse_indices
searchsorted(v[:0], t); searchsorted(v, e); searchsorted(v, 2.5); searchsorted(v, v, 'middle')
searchsorted(picks, v, sorter=argsort(picks)); searchsorted(v[:1], picks); searchsorted(v, 70000)
isin(t, v); isin(t, deck); isin(wild, wild[::-1]); isin(wild, wild[:9], invert=True); isin(t, e)
isin(t, 6); isin(3, v); isin(arange(-9, 9) * 0.75, deck[0])
unique(t); unique(wild); unique(wild, equal_nan=False); unique(e); unique(k); unique(t > 8)
unique(t, True)[1]; unique(t, return_inverse=True)[1]; unique(wild, True, True, True)[3]
unique(wild, True, True)[2]; unique(wild, True, False, True)[1]; unique_values(picks)
unique_counts(deck)[1]; unique_inverse(deck)[1]; unique_all(picks)[1]; unique_all(e)[3]
unique_counts(wild)[1]; unique_inverse(e)[1]
"""

QUANTILES = """
median(t); median(t, 1); median(t, (0, 2), keepdims=True); median(holes, 1); median(deck, -1)
median(deck[:, :33], 1); median(deck[:, :32], 1); median(deck); median(concat((wild, wild)))
median(e, 0); median(e, 1); median(k); median(t, 3); median(float16(deck), 0); median(t, ())
nanmedian(holes, 1); nanmedian(gaps, 1); nanmedian(gaps); nanmedian(t, 0); nanmedian(e, 0)
quantile(t, 0.3); quantile(deck, 0.9, 1); quantile(t, [0, 0.25, 1], 2); quantile(holes[:2], 0.5, 1)
quantile(deck, [[0.1], [0.8]], 1, keepdims=True); quantile(holes[:2], [0.2, 0.5], 1)
quantile(t, 1.5); quantile(t, [0.5, -0.1]); quantile(e, 0.5, 0); quantile(t, 0.5, method='best')
quantile(t, 0.4, 2, method='lower'); quantile(t, 0.4, 2, method='higher')
quantile(t, 0.5, 2, method='nearest'); quantile(deck, 0.4, 1, method='midpoint')
quantile(t, [0.1, 0.5], 2, method='nearest'); quantile(t, [0.1, 1], 2, method='midpoint')
quantile(deck, float32([0.25, 0.5]), 1); quantile(deck, [0.3], 1, method='higher')
percentile(t, 35, 1); percentile(deck, [5, 50, 95]); percentile(t, 101); percentile(deck, 100, 1)
nanquantile(holes[:2], 0.75, 1); nanquantile(gaps[:2], [0.1, 1], 1); nanpercentile(t, 20, 0)
nanpercentile(gaps, 60, 1, method='lower', keepdims=True)
"""

WINDOWS = """
sliding_window_view(v, 3); sliding_window_view(v, 7); sliding_window_view(v, 8)
sliding_window_view(t, (2, 2), (1, 2)); sliding_window_view(t, (1, 3, 2)); sliding_window_view(t, 2)
sliding_window_view(v, (2, 3), (0, 0)); sliding_window_view(t.T + 1, 2, 0)[::2, 1]
sliding_window_view(v, 0); sliding_window_view(v, -1); sliding_window_view(e, 2, 1)
sliding_window_view(v[:2], 2); sliding_window_view(k, ()); sliding_window_view(t, 2, 3)
sliding_window_view(deck, (2, 20)).sum(axis=(2, 3)); sliding_window_view(roll(v, 2), 4).max(-1)
median(sliding_window_view(pad(deck, 1, 'reflect'), (3, 3)), (2, 3))
pad(v, 2, 'reflect'); pad(v, (0, 6), 'reflect'); pad(v, (7, 20), 'reflect'); pad(k, 1, 'reflect')
pad(v[:1], 3, 'reflect'); pad(v[:2], 5, 'reflect'); pad(t, ((0, 1), (2, 0), (3, 3)), 'reflect')
pad(v, (7, 1), 'symmetric'); pad(v, (15, 8), 'symmetric'); pad(t[0], 4, 'symmetric')
pad(v[:1], 2, 'symmetric'); pad(e, 1, 'symmetric'); pad(e, ((0, 0), (1, 2)), 'reflect')
convolve(v, v[:3]); convolve(v, v[:4], 'same'); convolve(v[:4], v, 'same'); convolve(v, 2)
convolve(v, v[2:], 'valid'); convolve(deck[0], deck[1, :20]); convolve(v > 5, v > 5)
convolve(v, v[:0]); convolve(t, v); convolve(v, v, 'half'); convolve(deck[0, :5], [inf, 1.0])
correlate(v, v[:3]); correlate(v[:3], v); correlate(v, v[:4], 'same'); correlate(v[:4], v, 'same')
correlate(v[1:3], v, 'full'); correlate(v, knots, 'full'); correlate(v[:3], v, mode='same')
correlate(v * (1 + 2j), v[:3] - 1j).imag; convolve(v[:2] * 1j, v + 1j).real
interp(deck, knots, v[:6]); interp(wild, knots, knots * knots, -7, 9); interp(0.25, knots, v[1:])
interp(v, [3], [2.5]); interp(v, [1, 3, 5], [inf, inf, 0]); interp(v, knots, v); interp(e, v, v)
interp(v, v[:0], v[:0]); interp(v, t, t); interp(deck[0], knots, v[:6] * (1 - 2j)).imag
histogram(t)[0]; histogram(t, 4)[1]; histogram(deck, 8, (-4, 4))[0]; histogram(deck, 3)[1]
histogram(deck, knots)[0]; histogram(wild, [-1, 0, 2])[0]; histogram(deck, 5, weights=deck)[0]
histogram(t, 4, density=True)[0]; histogram(k, 2)[1]; histogram(e, 2)[1]; histogram(e, 2)[0]
histogram(t, 0)[0]; histogram(t, 3, (2, 1))[0]; histogram(t, 3, (0, inf))[0]; histogram(v, v[:2])[0]
histogram(t, weights=v)[0]; histogram(v, 2, weights=v)[0]; histogram_bin_edges(deck, 4, (1, 1))
segment_sum(deck[0], cuts); segment_sum(deck.T, int64(cuts)); segment_sum(picks, uint8(cuts[2:-1]))
segment_sum(t, [0, 2, 2]); segment_sum(v, cuts); segment_sum(v, [2, 2, 6]); segment_sum(v, [3])
segment_sum(e, [0, 0]); segment_sum(float16(deck[1]), cuts); segment_sum(float64(wild), cuts)
segment_sum(v > 2, [0, 5]); segment_sum(v, knots); segment_sum(deck[0] * (1 + 2j), cuts).imag
csr_matmul(deck[0], picks, cuts, v); csr_matmul(deck[0], picks, cuts, deck.T[:7])
csr_matmul(picks, int64(picks), cuts, v); csr_matmul(deck[0, 1:], picks, cuts, v)
csr_matmul(deck[0, :0], picks[:0], cuts[:3] * 0, v); csr_matmul(deck[0] * 1j, picks, cuts, v).imag
"""

# Each group's formulas, and the ULPs that they are allowed.
GROUPS = {"sort": (SORTS, 0), "quantile": (QUANTILES, 4), "window": (WINDOWS, 4)}


def argsort(x, axis=-1, kind="stable", *, descending=False):
    np.argsort(x, axis, kind)
    if descending:
        x = -x if x.dtype.kind == "f" else ~x
    return np.argsort(x, axis, "stable")


def sort(x, axis=-1, kind="stable", *, descending=False):
    np.sort(x, axis)
    return np.take_along_axis(x, argsort(x, axis, kind, descending=descending), axis)


def top_k(x, k, axis=-1, mode="largest"):
    if not 0 <= k <= x.shape[axis]:
        raise ValueError
    indices = np.take(argsort(x, axis, descending=mode == "largest"), range(k), axis)
    return np.take_along_axis(x, indices, axis), indices


def segment_sum(values, offsets):
    sums = [values[start:end].sum(0) for start, end in itertools.pairwise(offsets)]
    return np.array(sums, values.sum().dtype).reshape(len(sums), *values.shape[1:])


def csr_matmul(data, indices, indptr, x):
    return sparse.csr_array((data, indices, indptr), (len(indptr) - 1, len(x))) @ x


NAMES = {each.__name__: each for each in (argsort, sort, top_k, segment_sum, csr_matmul)} | {
    "sliding_window_view": np.lib.stride_tricks.sliding_window_view,
    # NumPy's is in any order, and Weft's rises.
    "unique_values": lambda x: np.unique(x, equal_nan=False),
}


def cases():
    for group, (formulas, ulps) in GROUPS.items():
        for formula in re.split(r"\s*[;\n]\s*", formulas.strip()):
            yield group, formula, ulps
