"""The numerical benchmark: each case beside NumPy with SciPy, or beside CuPy."""

from collections.abc import Iterator
from typing import ClassVar

from .loop_table import LoopTable
from .numerical_cases import CASES


class NumericalTable(LoopTable):
    title = "numerical"
    worker = "numerical_worker"
    names = tuple(CASES)
    peers: ClassVar = {
        "cuda": ("weft", "generated", "cupy"),
        "cpu": ("weft", "weft-1", "generated", "fftw", "numpy"),
    }
    legend = (
        "Times are for one call. weft-1 has one thread. numpy includes SciPy, without which",
        "a case that needs it is not run, since that is the reference. generated is Weft with",
        "no FFT library, and fftw is that library called directly; on a CPU both have one thread.",
    )

    def cases_of(self, peer: str) -> list[str]:
        for_transforms = peer in ("generated", "fftw")
        return [name for name in self.chosen if CASES[name].is_transform or not for_transforms]

    def run_programs(self) -> None:
        """It has no C programs."""

    def targets(self, name: str) -> Iterator[tuple[str, float, float]]:
        case = CASES[name]
        if case.most_kernels:
            yield "kernels", self.figure(name, key="kernels"), case.most_kernels
        for own, peer, most in (
            ("weft-1", "numpy", case.on_one_thread),
            ("weft", "numpy", case.on_all_threads),
            ("weft", "cupy", case.on_cuda),
            ("weft-1", "fftw", 1.1),
            ("generated", "cupy" if self.device == "cuda" else "fftw", 3),
        ):
            if most:
                yield f"{own} / {peer}", self.figure(name, own) / self.figure(name, peer), most
