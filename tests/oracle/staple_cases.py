"""Formulas for NumPy's staples, which Python evaluates as they stand."""

import numpy as np

ARRAYS = {
    "odd": np.array([np.nan, np.inf, -np.inf, 1.255, -2.5, 1e-9], np.float32),
    "seen": np.array([[1.5, 2, 4.25, 9, 11], [7, 5.5, 4, 3.75, -1], [2, 3, 7, 8.5, 20]]),
}

EXACT = """
diagonal(t); diagonal(t, 1, 1, 2); t.diagonal(-1, 2, 0); diagonal(t, 9); diagonal(t, -2)
diagonal(v)
diagonal(t, 0, 1, 1); diagonal(e); diag(v[:3]); diag(v[:2], 2); diag(v[:2] > 1, -1); diag(t[0], 1)
diag(t); tril(t); triu(t, 1); tril(t > 5, -1); triu(v[:3]); triu(t, -99); tril(e)
repeat(v, 2); repeat(t, 2, axis=1); repeat(t, [2, 0, 1], 1); repeat(v[:3], [0, 0, 3]); repeat(v, 0)
t[v[:0] > 0]; t[t[:0, :, :0] > 0]; t[:, v[:0] > 0]; t[t[:0, :2] > 0]; eye(2, k=10**30)
repeat(v, -1); repeat(v, [1, 2]); repeat(v, [2]); repeat(v[:2], [1, -1]); repeat(3, 2)
hstack((v, 1, v)); hstack((t, t[:, :1])); vstack((v, v)); vstack([t[0], v[:4]]); vstack((1, 2.5))
dstack((v, v)); dstack((t[0], t[1])); column_stack((v[:3], t[0])); hstack((v, t))
unstack(t)[1]; unstack(t, axis=-1)[2]; broadcast_arrays(v[:4], t)[0]; broadcast_arrays(v, t)[0]
meshgrid(v, v[:2])[0]; meshgrid(v[:3], v[:2], t[0, 0], indexing='ij')[1]; meshgrid(v, indexing='z')
copy(t); (v > 2).copy(); t.view(uint8); t.view(int64); v.view(int32); k.view(uint32); k.view(int8)
uint32(t[::-1]).view(float32).view(int16); seen.view(uint64); float32(t).view(complex64).imag
complex64(seen).view(float64).view(uint64); t.view(complex64).view(int32)
isclose(odd, odd); isclose(odd, odd, equal_nan=True); isclose(odd, 0); isclose(odd, -odd)
isclose(v, 4, 0.25); isclose(uint8(v), uint8(v[::-1]), atol=2); allclose(t, t + 1e-7)
allclose(t, 1)
nan_to_num(odd); nan_to_num(odd, nan=1, posinf=2, neginf=-3); nan_to_num(v)
nan_to_num(float16(odd))
fmin(odd, odd[::-1]); fmax(odd, 0.5); fmax(v, 3); fmin(nan, odd)
round(odd, 2); around(seen, 1); round(t * 37, -1); round(v, 2); (seen * 50).round(decimals=-2)
trace(t); trace(t, 1, 1, 2); trace(t[0] > 5); trace(t, dtype=float32); trace(v)
cross(t[..., :3], v[:3]); cross(t, t[::-1], axis=1); cross(t, t)
tensordot(t, t.T, 1); tensordot(t, t[0]); tensordot(t, t, ((0, 2), (0, -1))); tensordot(v, v, 0)
tensordot(t, t, (1, 1)); tensordot(t, t); tensordot(t, t, ((0, 0), (0, 0)))
einsum('ijk->kji', t); einsum('ijk->', t); einsum('ii', t[0, :, :3]); einsum('ii->i', t[0, :, :3])
einsum('iji->j', t[..., :2]); einsum('iii->i', t[:, :2, :2]); einsum('ba', t[0])
einsum('i,j', v, v)
einsum('bij,bkj->bik', t, t); einsum('...j, j', t, v[:4]); einsum('i...,i...->...', t, t[:, :1])
einsum('ij,kj,k->i', t[0], t[1], v[:3], optimize=True); einsum('i,i,i', v, v, v); einsum(',i', k, v)
einsum('ij,j->i', t[0], v[:1]); einsum('i,i', v > 2, v < 5); einsum('ij,ij', int8(t[0]), int8(t[1]))
einsum('ij,jk', e, t[0]); einsum('ji,jk', e, e); einsum('aB', t[0]); einsum('ij', t)
einsum('ii', t[0])
einsum('i,i', v, v[:2]); einsum('i->j', v); einsum('i->ii', v); einsum('i,j', v); einsum('i1', t[0])
einsum('...i->i', t); einsum('i', v, v)
gradient(v * v); gradient(t, axis=1); gradient(t, 2)[2]; gradient(t, 2, 0.5, axis=(0, 2))[1]
gradient(float32(v * v), 0.5, edge_order=2); gradient(v[:2]); gradient(v[:1]); gradient(v, v[:3])
gradient(v[:2], edge_order=2); gradient(t, 1, 2)
zeros(1, result_type(v, k)); zeros(1, result_type(int8, uint8, 2)); zeros(1, result_type(v, 2.5))
can_cast(int16, float32); can_cast(int32, float32); can_cast(uint8, int8)
isdtype(v.dtype, 'integral')
isdtype(float32, ('bool', int8)); isdtype(int8, 'whole'); k * finfo(float32).eps; finfo(int8).eps
float16(k) + finfo(float16).min; finfo(float64).smallest_normal; iinfo(int16).min; iinfo(uint64).max
zeros(broadcast_shapes((2, 1), 3)); zeros(broadcast_shapes(2, 3)); empty((0, 2)); empty_like(e)
einsum('ij,kj', t[0] + 1j, t[1] * 2j).real; tril(t[0] + 1j).imag; diag(v[:2] * 1j, 1).imag
round(seen * 1j, 1).imag; isclose(seen + 1j, 2 + 1j); repeat(v[:2] * 1j, [1, 2]).imag
trace(t * (1 + 2j)).imag; vstack((v * 1j, v)).imag; gradient(v * v * 1j).imag
"""

ROUNDED = """
cov(seen); cov(seen[0]); cov(seen.T, rowvar=False, bias=True); cov(seen[0], seen[1:], ddof=2)
cov(t)
cov(seen, fweights=v[:5]); cov(seen, fweights=v[:5], aweights=seen[2]); corrcoef(seen)
cov(seen[:2] + 1j * seen[1:])[0, 1].imag
corrcoef(seen[0], seen[1]); gradient(seen[2], seen[0]); gradient(seen[::2], v[:5] ** 2, axis=1)
gradient(seen[2] ** 2, seen[0], edge_order=2)
"""
