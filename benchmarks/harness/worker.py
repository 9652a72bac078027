"""Times one peer on one device, in a process of its own, and prints a line of JSON per figure.

Its one argument is the file of a pickled Task.
"""

import json
import pickle
import statistics
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

from .peer import Call, NotApplicableError, Peer
from .peer_c import HandFused, mapped
from .peer_libraries import CuPy, Jax, Numexpr, NumPy, Torch
from .peer_weft import Weft
from .reference import Expected, check
from .workloads import WORKLOADS, Workload

Figures: TypeAlias = dict[str, float]

SMALL_SCALE = 32  # at which a vector has 1,024 elements
LEAST_SAMPLES, MOST_SAMPLES = 3, 15
BATCH_CALLS, SMALL_BATCH_CALLS = 20, 500
VULKAN_WARM_UP = 10  # times as long as the samples
# For each kind of floor, how many arrays are read and how many are written.
FLOORS = {"copy": (1, 1), "add": (2, 1), "read": (1, 0)}


@dataclass(frozen=True)
class Task:
    build: Path
    device: str
    peer: str
    parts: list[str]
    workloads: list[str]
    scale: int
    first_scale: int
    floor_bytes: int
    seconds: float  # spent on the samples of one figure
    expected: dict[tuple[str, int], Expected]  # by workload and scale


def make_peer(task: Task) -> Peer:
    makers: dict[str, Callable[[], Peer]] = {
        "weft": partial(Weft, task.build, task.device, fusion=True, fast_math=False),
        "fast-math": partial(Weft, task.build, task.device, fusion=True, fast_math=True),
        "unfused": partial(Weft, task.build, task.device, fusion=False, fast_math=False),
        "c": partial(HandFused, task.build, streaming=False),
        "c-stream": partial(HandFused, task.build, streaming=True),
        "numpy": NumPy,
        "numexpr": Numexpr,
        "jax": Jax,
        "torch": partial(Torch, task.device),
        "cupy": CuPy,
    }
    return makers[task.peer]()


def emit(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


class Timer:
    def __init__(self, task: Task, peer: Peer) -> None:
        self.task, self.peer = task, peer

    def batch(self, call: Call, calls: int) -> float:
        """Seconds per call. A GPU is waited for once, and a CPU after each call."""
        wait_each = self.task.device == "cpu"
        start = time.perf_counter()
        for _ in range(calls - 1):
            if wait_each:
                self.peer.wait(call())
            else:
                call()
        self.peer.wait(call())
        return (time.perf_counter() - start) / calls

    def sample(self, call: Call, most_calls: int = BATCH_CALLS) -> Figures:
        """The median, with the quartiles as its spread."""
        estimate = self.batch(call, 1)
        if estimate < self.task.seconds / MOST_SAMPLES:
            estimate = self.batch(call, 2)
        calls = max(1, min(most_calls, int(self.task.seconds / MOST_SAMPLES / estimate)))
        samples: list[float] = []
        while len(samples) < LEAST_SAMPLES or (
            len(samples) < MOST_SAMPLES and sum(samples) * calls < self.task.seconds
        ):
            samples.append(self.batch(call, calls))
        low, middle, high = statistics.quantiles(samples, method="inclusive")
        return {
            "seconds": middle,
            "low": low,
            "high": high,
            "samples": len(samples),
            "calls": calls,
        }

    def checked_call(self, workload: Workload, scale: int) -> tuple[Call, Figures]:
        """A call that has given the right result once, and the figures of that first time."""
        expected = self.task.expected[workload.name, scale]
        call = self.peer.prepare(workload, scale, expected)
        start = time.perf_counter()
        outputs = call()
        self.peer.wait(outputs)
        figures = {"first_seconds": time.perf_counter() - start, **self.peer.counters()}
        check(expected, [self.peer.fetch(output, expected.rows) for output in outputs])
        sizes = {"read_bytes": expected.read_bytes, "written_bytes": expected.written_bytes}
        return call, figures | sizes

    def first(self, workload: Workload) -> Figures:
        _, cold = self.checked_call(workload, self.task.first_scale)
        if not isinstance(self.peer, Weft):
            return {"seconds": cold["first_seconds"]}
        _, cached = self.checked_call(workload, self.task.first_scale)
        if cold["compiles"] == 0 or cached["compiles"] > 0:
            raise ValueError("the disk cache was not first cold and then warm")
        return {"seconds": cold["first_seconds"], "disk_seconds": cached["first_seconds"]}

    def warm(self, workload: Workload) -> Figures:
        call, figures = self.checked_call(workload, self.task.scale)
        # Under Vulkan, unlike CUDA, an idle GPU lowers its clock and takes a second to raise it.
        end = time.perf_counter() + VULKAN_WARM_UP * self.task.seconds
        while self.task.device == "vulkan" and time.perf_counter() < end:
            self.batch(call, 2)
        return figures | self.sample(call)

    def threads(self, workload: Workload) -> Figures:
        call, _ = self.checked_call(workload, self.task.scale)
        every_thread = self.sample(call)
        self.peer.use_one_thread()
        return every_thread | {"one_thread_seconds": self.sample(call)["seconds"]}

    def small(self) -> Figures:
        call, _ = self.checked_call(WORKLOADS["chain"], SMALL_SCALE)
        return self.sample(call, SMALL_BATCH_CALLS)

    def floor(self, kind: str) -> Figures:
        if not isinstance(self.peer, HandFused):
            raise NotApplicableError
        reads, writes = FLOORS[kind]
        output, *inputs = (
            mapped((self.task.floor_bytes // 4,), "float32", 1) for _ in range(reads + 1)
        )
        seconds = self.sample(self.peer.bind(kind, inputs, [output]))["seconds"]
        return {"bytes_per_second": (reads + writes) * self.task.floor_bytes / seconds}

    def cases(self) -> list[tuple[str, str, Callable[[], Figures]]]:
        """Each part's cases. First calls come first, while nothing is compiled."""
        workloads = [WORKLOADS[name] for name in self.task.workloads]
        every: list[tuple[str, str, Callable[[], Figures]]] = []
        every += [("first", each.name, partial(self.first, each)) for each in workloads]
        every += [("workloads", each.name, partial(self.warm, each)) for each in workloads]
        every += [
            ("threads", each.name, partial(self.threads, each))
            for each in workloads
            if each.compute_bound
        ]
        every += [("floor", kind, partial(self.floor, kind)) for kind in FLOORS]
        every += [("small", "alone", self.small)]
        return [case for case in every if case[0] in self.task.parts]


def main() -> None:
    task: Task = pickle.loads(Path(sys.argv[1]).read_bytes())
    try:
        peer = make_peer(task)
    except ModuleNotFoundError as error:
        emit(part="absent", case=error.name)
        return
    emit(part="version", case=peer.version)
    for part, case, measure in Timer(task, peer).cases():
        try:
            emit(part=part, case=case, **measure())
        except NotApplicableError:
            continue
        except Exception as error:  # one case's failure, whatever it is, must not stop the others
            traceback.print_exc()
            emit(part=part, case=case, error=f"{type(error).__name__}: {error}")
