"""What the benchmark needs of anything that it times."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeAlias

from .reference import Expected
from .workloads import Array, Arrays, HostArray, Workload

Call: TypeAlias = Callable[[], Arrays]


class NotApplicableError(Exception):
    """The peer has no way to compute this workload."""


class Peer(ABC):
    version = ""

    @abstractmethod
    def prepare(self, workload: Workload, scale: int, expected: Expected) -> Call:
        """Makes the inputs, and compiles nothing of the workload. Earlier calls become invalid."""

    @abstractmethod
    def fetch(self, output: Array, rows: slice | None) -> HostArray:
        """Copies some rows of an output of the latest call, or all of it, to the host."""

    def wait(self, outputs: Arrays) -> None:
        """Returns once the outputs of the latest call are complete."""
        return

    def counters(self) -> dict[str, float]:
        """Figures about the calls since `prepare`."""
        return {}

    def use_one_thread(self) -> None:
        """Holds until the next `prepare`."""
        raise NotApplicableError
