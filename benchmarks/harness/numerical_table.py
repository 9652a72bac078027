"""The numerical benchmark: each case beside NumPy with SciPy, or beside CuPy."""

from collections.abc import Iterator
from typing import ClassVar

from .loop_table import LoopTable
from .numerical_cases import CASES


class NumericalTable(LoopTable):
    title = "numerical"
    worker = "numerical_worker"
    names = tuple(CASES)
    peers: ClassVar = {"cuda": ("weft", "cupy"), "cpu": ("weft", "weft-1", "numpy")}
    legend = (
        "Times are for one call. weft-1 has one thread. numpy includes SciPy, without which",
        "a case that needs it is not run, since that is the reference.",
    )

    def cases_of(self, peer: str) -> list[str]:
        return list(self.chosen)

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
        ):
            if most:
                yield f"{own} / {peer}", self.figure(name, own) / self.figure(name, peer), most
