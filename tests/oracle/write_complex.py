"""Writes tests/data/complex.txt, NumPy's answers for tests/test_complex.c and tests/test_fft.c.

    pip install numpy && python tests/oracle/write_complex.py

A line is GROUP, FORMULA and a formula of literals for the answer, set apart by tabs. Each formula
first makes its own operands.
"""

from pathlib import Path

import numpy as np

OPERANDS = {
    "z": "z = (sin(arange(12.0) * 2.3) + 1j * cos(arange(12.0) * 1.7)).reshape(3, 4)",
    "c": "c = (arange(6) - 2 + 1j * (arange(6) % 4)).astype(complex64).reshape(2, 3)",
    "r": "r = cos(arange(30.0) ** 2).reshape(2, 3, 5)",
    "t": "t = (arange(48) ** 2 % 7 + 1j * (arange(48) % 5)).astype(complex64).reshape(2, 3, 2, 4)",
}

COMPLEX = """
c + 1 | c * 0.5 | c * arange(3.0) | c - arange(3).astype(int8) | c + arange(3).astype(int32)
arange(3).astype(float32) * 2j | arange(3) * 1j | arange(3).astype(float16) + 1j
z.astype(complex64) | c ** 2 | z ** -3 | z ** z | 2 ** z | z / z[::-1] | 1 / z | abs(c) | angle(z)
conj(c) | z.real | c ** c | c / (c + 9) | 2 ** c | c / 2j | 3j / c | log1p(c) | expm1(c) | log10(c)
exp2(c) | where(c.real > 0, c.imag, 2j) | c.imag | sign(c) | round(z * 3) | c.astype(bool)
c == c[::-1] | c < 1 + 2j | maximum(z, z[::-1]) | where(c.real > 0, c, 7) | sum(z) | sum(c, axis=0)
mean(z, axis=1, keepdims=True) | prod(z, axis=1) | prod(c[1]) | var(z) | std(c, axis=1)
max(z, axis=0) | min(c) | argmax(z, axis=1) | any(c) | all(c) | count_nonzero(c * c.real)
nansum(where(z.real > 0, z, nan)) | nanmean(where(z.real > 0, z, nan)) | cumsum(z, axis=1)
cumprod(z, axis=0) | diff(z) | z @ z.T | c.T @ c | z @ arange(4.0) | vecdot(z, z[::-1])
outer(c[0], c[1]) | z.T[::-1, 1:] | roll(z, 1, axis=1) | pad(c, 1) | concatenate((z, z.real))
stack((c, c * c), axis=-1) | z[[2, 0], [1, 3]] | z[z.real > 0] | z[1, ::2] = 1j; z
c[c.imag > 1] = 0; c | c[[1, 0]] += c; c | tile(c, 2) | eye(2, dtype=complex64) | full((2,), 1 - 2j)
zeros_like(c) | linspace(0, 1 + 2j, 4) | asarray([1, 2j])
sort(z, axis=0) | sort(t.ravel()) | argsort(t.ravel(), stable=True) | unique(t) | isin(t, c)
isin(c, t) | searchsorted(sort(t.ravel()), c)
argsort(asarray([complex(nan, 1), complex(2, nan), 3, complex(1, nan), 1j]), stable=True)
"""

FFT = """
fft.fft(z) | fft.fft(z, axis=0) | fft.ifft(c, norm='ortho') | fft.fft(r, 16) | fft.fft(r[0, 0], 11)
fft.ifft(z[0], 34, norm='forward') | fft.fft(z[0], 84) | fft.fft(z, 1) | fft.fft(arange(6))
fft.fft(arange(4).astype(float16)) | fft.rfft(r) | fft.rfft(r, 4, 1) | fft.irfft(z)
fft.irfft(z, 7) | fft.irfft(z, 2, 0) | fft.irfft(c, 1) | fft.hfft(z, 5) | fft.ihfft(r, norm='ortho')
fft.fft2(r) | fft.ifft2(z, (2, 5)) | fft.rfft2(r) | fft.irfft2(z) | fft.fftn(t)
fft.ifftn(t, axes=(3, 0)) | fft.rfftn(t.real) | fft.rfftn(r, axes=(2, 0)) | fft.irfftn(t)
fft.irfftn(t, (3, 5), (3, 1)) | fft.fft(z[:0]) | fft.fftfreq(5, 0.1) | fft.fftfreq(4)
fft.rfftfreq(7, d=2) | fft.fftshift(r) | fft.ifftshift(z, axes=0) | fft.fft(z[:, :0], 3)
fft.irfftn(z, (3, -1), (-1, 0)) | fft.irfftn(z, (-1,), (1,))
"""


def spell(array):
    def part(values):
        return "asarray([" + ", ".join(f"{float(each)!r}" for each in values.ravel()) + "])"

    values = part(array.real)
    if array.dtype.kind == "c":
        values = f"complex({values}, {part(array.imag)})"
    return f"{values}.astype({array.dtype.name}).reshape({array.shape})"


def line(group, case):
    names = compile(case, "case", "exec").co_names
    *statements, result = [OPERANDS[name] for name in names if name in OPERANDS] + case.split("; ")
    scope = vars(np) | {"fft": np.fft}
    exec("\n".join(statements), scope)
    return (
        f"{group}\t{'; '.join([*statements, result])}\t{spell(np.asarray(eval(result, scope)))}\n"
    )


if __name__ == "__main__":
    with (Path(__file__).resolve().parents[1] / "data" / "complex.txt").open("w") as file:
        for group, cases in (("complex", COMPLEX), ("fft", FFT)):
            for case in cases.strip().replace("\n", " | ").split(" | "):
                file.write(line(group, case))
