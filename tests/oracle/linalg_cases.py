"""Formulas for linalg. The signs of singular and eigenvectors are free, so tests/test_linalg.c
holds those to their definitions."""

import re

import numpy as np

generator = np.random.default_rng(1)
ARRAYS = {
    "few": generator.integers(-9, 10, (2, 3, 3)).astype(np.float64),
    "big": generator.integers(-9, 10, (2, 9, 9)) / 8,
    "tall": generator.integers(-9, 10, (5, 3)) / 4,
}

AS_THEY_STAND = """
linalg.diagonal(t, offset=1); linalg.trace(t, offset=-1, dtype=int8); linalg.outer(v, v[:2])
linalg.outer(t, v); linalg.matmul(t, t.mT); linalg.matrix_transpose(t); np.linalg.vecdot(t, t)
linalg.cross(few, few[0]); linalg.tensordot(t, t[0]); linalg.matrix_power(t[..., :3], 5)
linalg.matrix_power(t[..., :3], 0); linalg.matrix_power(t, 2); linalg.matrix_rank(big)
linalg.matrix_rank(outer(v, v)); linalg.matrix_rank(few, 5)
linalg.matrix_rank(few, rtol=[0.5, 0.1])
linalg.matrix_rank(v); linalg.matrix_rank(few, 1, rtol=1); linalg.inv(tall); linalg.det(v)
linalg.solve(few, v); linalg.solve(few, few[:, 0])
linalg.inv(e[:, :0]); linalg.det(e[:, :0]); linalg.det(big[:0]); linalg.solve(big, big[..., :0])
linalg.cholesky(e[:, :0]); linalg.eigh(e[:, :0]).eigenvectors; linalg.svd(e).Vh
linalg.svdvals(big[:0])
linalg.qr(e.T, 'complete').Q; linalg.qr(e).R; linalg.pinv(e); linalg.qr(tall, 'thin')
linalg.eigvalsh(few, 'X'); linalg.norm(t, 1); linalg.norm(t[0], 3); linalg.norm(t, 1, (0, 0))
linalg.norm(v, 'fro'); linalg.vector_norm(t, ord=0)
linalg.vector_norm(float32(-t), ord=inf, axis=1)
linalg.lstsq(tall, v[:5])[2]; linalg.lstsq(tall.T, v[:3])[1]; linalg.lstsq(tall, v)
linalg.det(float32([[1, 2], [2, 4]])); linalg.slogdet(zeros((9, 9))).logabsdet
linalg.lstsq(ones((3, 2)), v[:3], rcond=-1)[2]
linalg.det(float32(diag([2.0**-90, 2.0**-90, 2.0**90])))
einsum('i,i,i', float16([256]), float16([256]), float16([2**-10]))
linalg.slogdet(big).sign; linalg.slogdet(few).sign; linalg.slogdet(zeros((3, 3))).sign
"""

# Compared to 8 decimals.
APPROXIMATE = """
linalg.solve(few, v[:3]); linalg.solve(few, tall.T); linalg.solve(few[0], few); linalg.inv(few)
linalg.solve(big, big[0, 0]); linalg.solve(big[0], big[:, :, :2]); linalg.inv(big)[:, 2]
linalg.solve(big[:, None], big[None, :, :, 1:2] + 1); linalg.inv(int8(few))
linalg.inv(few[:, :1, :1])
linalg.det(few); linalg.det(big); linalg.det(big[:, :5, :5]); linalg.slogdet(big)[1]
linalg.slogdet(few).logabsdet; linalg.matrix_power(few, -2); linalg.cholesky(few @ few.mT)
linalg.cholesky(triu(few @ few.mT), upper=True); linalg.cholesky(tril(big @ big.mT))[1]
linalg.cholesky(triu(big @ big.mT), upper=True)[0]; linalg.eigvalsh(big); linalg.eigvalsh(few, 'U')
linalg.eigh(few).eigenvalues; abs(linalg.eigh(few, UPLO='U').eigenvectors); linalg.qr(tall).Q
linalg.qr(tall, 'complete').R; linalg.qr(tall.T).Q; linalg.qr(few, mode='r'); linalg.svdvals(t)
linalg.svd(tall, compute_uv=False); abs(linalg.svd(tall.T, False).Vh)
abs(linalg.svd(tall).U[:, :3])
linalg.pinv(tall); linalg.pinv(outer(v, v[:3])); linalg.pinv(few, rtol=0.5); linalg.pinv(t)
linalg.lstsq(tall, v[:5])[0]; linalg.lstsq(tall, seen.T)[1]; linalg.lstsq(tall.T, few[0])[0]
linalg.lstsq(tall, v[:5], 0.9)[0]; linalg.lstsq(tall, v[:5])[3]; linalg.norm(t); linalg.norm(v, 3)
linalg.norm(t, -inf, 1, True); linalg.norm(t, 1, (2, 0), True); linalg.norm(tall, 'nuc')
linalg.norm(tall, -2); linalg.vector_norm(t, axis=(0, 2), ord=-1.5); linalg.matrix_norm(t)
linalg.matrix_norm(t, ord=2, keepdims=True); linalg.matrix_norm(t, ord=inf)
linalg.matrix_norm(t, ord=-1)
linalg.det(big + 1j * big.mT).imag; linalg.inv(few[:, :2, :2] + 1j).real; linalg.norm(few + 2j)
linalg.slogdet(few + 1j).sign.imag; linalg.pinv(tall + 1j).imag
linalg.eigvalsh(tril(few * 1j, -1), 'L')
"""
ROUNDED = "\n".join(
    f"round({each.strip()}, 8) + 0" for each in re.split(r"[;\n]", APPROXIMATE.strip())
)
