"""The numerical benchmark's table. To add a case, add a row to CASES."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .loop_cases import Inputs, side

# Given the peer's modules and the inputs, on its device, it gives what is to be timed. That returns
# an array or a tuple of them.
Preparation = Callable[..., Callable[[], Any]]


@dataclass(frozen=True)
class NumericalCase:
    formula: str
    # Given a factor for the number of elements.
    make_inputs: Callable[[float], Inputs]
    # The same work in NumPy and SciPy, or in CuPy. Its first argument has `xp`, and `scipy(name)`,
    # which imports a module of SciPy or of cupyx.scipy. The results on the host are the reference.
    peer: Preparation
    # The most that Weft's time may be, as a multiple of the peer's.
    on_one_thread: float | None = None
    on_all_threads: float | None = None
    on_cuda: float | None = None
    most_kernels: int | None = None
    tolerance: float = 1e-5
    # How many times more elements a GPU is given.
    gpu_factor: int = 1
    # It is fft.fft(x) alone, so it is also timed by FFTW directly, and without any library.
    is_transform: bool = False


def normal(**shapes: tuple[int, ...]) -> Inputs:
    generator = np.random.default_rng(1)
    return {name: generator.standard_normal(shape, np.float32) for name, shape in shapes.items()}


def csr_case(draw_lengths: Callable[[np.random.Generator, int], Any]) -> NumericalCase:
    """A square matrix with about 16 elements in a row, in random columns."""

    def make_inputs(factor: float) -> Inputs:
        generator, rows = np.random.default_rng(1), side(1024, factor) ** 2
        lengths = np.minimum(draw_lengths(generator, rows), rows)
        indptr = np.cumulative_sum(lengths, dtype=np.int32, include_initial=True)
        indices = generator.integers(0, rows, indptr[-1], np.int32)
        return normal(data=indices.shape, x=(rows,)) | {"indices": indices, "indptr": indptr}

    def peer(modules: Any, data: Any, indices: Any, indptr: Any, x: Any) -> Callable[[], Any]:
        matrix = modules.scipy("sparse").csr_matrix((data, indices, indptr), (len(x), len(x)))
        return lambda: matrix @ x

    formula = "csr_matmul(data, indices, indptr, x)"
    return NumericalCase(formula, make_inputs, peer, on_one_thread=1, on_cuda=1.3, tolerance=1e-4)


def transform_case(shape_for: Callable[[float], tuple[int, ...]]) -> NumericalCase:
    def make_inputs(factor: float) -> Inputs:
        return {"x": normal(x=(*shape_for(factor), 2))["x"].view(np.complex64)[..., 0]}

    def peer(modules: Any, x: Any) -> Callable[[], Any]:
        return lambda: modules.scipy("fft").fft(x)

    return NumericalCase(
        "fft.fft(x)", make_inputs, peer, on_cuda=1.1, gpu_factor=4, is_transform=True
    )


def power_of_two(length: int, factor: float) -> int:
    return 1 << max(2, round(np.log2(length * factor)))


def poisson_peer(modules: Any, f: Any) -> Callable[[], Any]:
    fft, xp, n = modules.scipy("fft"), modules.xp, len(f)

    def solve() -> Any:
        k = xp.fft.fftfreq(n, 1 / n).astype(np.float32)
        squares = k[:, None] ** 2 + k[: n // 2 + 1] ** 2
        return fft.irfft2(fft.rfft2(f) / -xp.maximum(squares, 1))

    return solve


def spectrogram_peer(modules: Any, x: Any, taper: Any) -> Callable[[], Any]:
    fft, xp = modules.scipy("fft"), modules.xp

    def power() -> Any:
        shape, strides = ((len(x) - 512) // 128 + 1, 512), (128 * 4, 4)
        spectra = fft.rfft(xp.lib.stride_tricks.as_strided(x, shape, strides) * taper)
        return spectra.real**2 + spectra.imag**2

    return power


def solve_case(make_shape: Callable[[float], tuple[int, ...]], **targets: Any) -> NumericalCase:
    """In float64, which NumPy works in whatever it is given. The systems are well conditioned, and
    their rows are rolled so that elimination must swap them."""

    def make_inputs(factor: float) -> Inputs:
        shape, generator = make_shape(factor), np.random.default_rng(1)
        a = generator.uniform(-1, 1, shape) + np.roll(np.eye(shape[-1]), 1, 0) * (shape[-1] + 1)
        return {"a": a, "b": generator.standard_normal((*shape[:-1], 1))}

    def peer(modules: Any, a: Any, b: Any) -> Callable[[], Any]:
        return lambda: modules.xp.linalg.solve(a, b)

    return NumericalCase("linalg.solve(a, b)", make_inputs, peer, tolerance=1e-10, **targets)


CASES = {
    "fft_long": transform_case(lambda factor: (power_of_two(2**22, factor),)),
    "fft_rows": transform_case(lambda factor: (power_of_two(4096, factor), 1024)),
    "spectral_poisson": NumericalCase(
        "n = len(f); k = fft.fftfreq(n, 1 / n, dtype=float32)\n"
        "fft.irfft2(fft.rfft2(f) / -maximum(k[:, None] ** 2 + k[: n // 2 + 1] ** 2, 1))",
        lambda factor: normal(f=(power_of_two(2048, factor**0.5),) * 2),
        poisson_peer,
        on_all_threads=1,
        on_cuda=1,
        gpu_factor=4,
    ),
    "spectrogram": NumericalCase(
        "s = fft.rfft(sliding_window_view(x, 512)[::128] * taper); s.real ** 2 + s.imag ** 2",
        lambda factor: normal(x=(512 + round(2**22 * factor),), taper=(512,)),
        spectrogram_peer,
        on_all_threads=1,
        on_cuda=1,
        gpu_factor=4,
    ),
    "sort": NumericalCase(
        "sort(x)",
        lambda factor: normal(x=(round(2**25 * factor),)),
        lambda modules, x: lambda: modules.xp.sort(x),
        on_all_threads=1,
        on_cuda=1.5,
        tolerance=0,
    ),
    "median_3x3": NumericalCase(
        "median(sliding_window_view(pad(x, 1, 'symmetric'), (3, 3)), axis=(2, 3))",
        lambda factor: normal(x=(side(2048, factor),) * 2),
        lambda modules, x: lambda: modules.scipy("ndimage").median_filter(x, 3),
        on_one_thread=0.1,
        most_kernels=1,
        tolerance=0,
        gpu_factor=4,
    ),
    "convolution_9x9": NumericalCase(
        "sum(sliding_window_view(pad(x, 4), (9, 9)) * flip(taps), axis=(2, 3))",
        lambda factor: normal(x=(side(2048, factor),) * 2, taps=(9, 9)),
        lambda modules, x, taps: (
            lambda: modules.scipy("ndimage").convolve(x, taps, mode="constant")
        ),
        on_one_thread=0.1,
        most_kernels=1,
        gpu_factor=4,
    ),
    "csr_even": csr_case(lambda _, rows: np.full(rows, 16)),
    "csr_skewed": csr_case(lambda generator, rows: (4 * generator.pareto(1.2, rows)).astype(int)),
    "solve_large": solve_case(
        lambda factor: (side(2048, factor),) * 2,
        on_one_thread=1.1,
        on_all_threads=1.1,
        on_cuda=1.1,
        gpu_factor=4,
    ),
    "solve_3x3": solve_case(
        lambda factor: (side(1000, factor) ** 2, 3, 3), on_one_thread=0.1, most_kernels=1
    ),
    "solve_8x8": solve_case(lambda factor: (side(316, factor) ** 2, 8, 8), most_kernels=1),
}
