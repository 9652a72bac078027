"""A process that holds one peer on one device, and checks, compiles and times programs for it."""

import ctypes
import os
import statistics
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

from .peer import NotApplicableError
from .program import Program
from .program_peers import Jax, NumPy, OpenMP, ProgramPeer, Torch, Weft
from .runner import end_group
from .workloads import HostArray

WEFT_PEERS = ("weft", "baseline", "unfused")
START_SECONDS = 90
SAMPLED_ELEMENTS = 1 << 14
LEAST_SAMPLES, MOST_SAMPLES, MOST_BATCH_STEPS = 3, 9, 20
# Steps that take longer than this in all are not repeated just to reach LEAST_SAMPLES.
PATIENCE_SECONDS = 0.5


@dataclass(frozen=True)
class Column:
    device: str
    peer: str
    build: Path


@dataclass(frozen=True)
class Job:
    check: Program | None = None  # compared with NumPy
    run: Program | None = None
    seconds: float = 0  # spent timing `run`; with 0 it runs once, and so is compiled


@dataclass
class Outcome:
    error: str = ""
    absent: bool = False  # the peer is not installed, or has no such program
    seconds: float = 0
    kernels: int = 0
    result_bytes: int = 0
    samples: list[HostArray] = field(default_factory=list)  # of the first step's results


def make_peer(column: Column) -> ProgramPeer:
    if column.peer in WEFT_PEERS:
        return Weft(column.build, column.device, fusion=column.peer != "unfused")
    makers: dict[str, Callable[[], ProgramPeer]] = {
        "numpy": NumPy,
        "jax": Jax,
        "torch": lambda: Torch(column.device),
        "openmp": lambda: OpenMP(column.build),
    }
    return makers[column.peer]()


def median_seconds(peer: ProgramPeer, seconds: float, *, wait_each: bool) -> float:
    def batch(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            peer.step()
            if wait_each:
                peer.wait()
        peer.wait()
        return (time.perf_counter() - start) / steps

    # The second step may still allocate, or compile for a state that has a new layout.
    second = batch(1)
    samples = [batch(1)]
    if min(second, samples[0]) > PATIENCE_SECONDS / 2:
        return min(second, samples[0])
    steps = max(1, min(MOST_BATCH_STEPS, int(seconds / MOST_SAMPLES / samples[0])))
    if steps > 1:
        samples = []
    while len(samples) < LEAST_SAMPLES or (
        len(samples) < MOST_SAMPLES and sum(samples) * steps < seconds
    ):
        samples.append(batch(steps))
    return statistics.median(samples)


def small_results(peer: ProgramPeer, program: Program) -> list[HostArray]:
    peer.load(program, checking=True)
    peer.step()
    results = peer.results()
    peer.unload()
    return results


def perform(column: Column, peer: ProgramPeer, job: Job) -> Outcome:
    if job.check:
        found = small_results(peer, job.check)
        if difference := job.check.difference(found, small_results(NumPy(), job.check)):
            return Outcome(f"differs from NumPy: {difference}")
    outcome = Outcome()
    if job.run:
        peer.load(job.run)
        before = peer.launches()
        peer.step()
        outcome.kernels, outcome.result_bytes = peer.launches() - before, peer.result_bytes()
        outcome.samples = peer.results(SAMPLED_ELEMENTS)
        if job.seconds:
            outcome.seconds = median_seconds(peer, job.seconds, wait_each=column.device == "cpu")
        elif job.run.state:
            peer.step()
        peer.wait()
    return outcome


def serve() -> None:
    connection = Connection(int(sys.argv[1]))
    column: Column = connection.recv()
    try:
        peer = make_peer(column)
    except ModuleNotFoundError as error:
        connection.send(Outcome(f"{error.name} is not installed", absent=True))
        return
    connection.send(peer.version)
    while True:
        try:
            job: Job = connection.recv()
        except EOFError:
            return
        try:
            outcome = perform(column, peer, job)
        except NotApplicableError:
            outcome = Outcome(absent=True)
        except Exception as error:  # one program's failure, whatever it is, must not stop the rest
            traceback.print_exc()
            outcome = Outcome(f"{type(error).__name__}: {str(error).strip()}".splitlines()[0][:160])
        peer.unload()
        ctypes.CDLL(None).malloc_trim(0)
        connection.send(outcome)


def environment(column: Column) -> dict[str, str]:
    search_path = (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH"))
    variables = {
        "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
        "JAX_PLATFORMS": column.device,
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        # Inductor's compile workers would disturb the CPU's timings.
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
    }
    if column.device == "cuda":
        variables["JAX_COMPILATION_CACHE_DIR"] = str(column.build / "jax-cache")
        variables["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"
    if column.device == "cpu" and column.peer not in WEFT_PEERS:
        # Freed memory stays mapped, in huge pages, which spares the libraries page faults.
        variables |= {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
        variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"
    if column.peer == "openmp":
        variables["OMP_PROC_BIND"] = "true"
    return os.environ | variables


class Worker:
    """The parent's side. The process starts when it is first needed, and again after it ends."""

    def __init__(self, column: Column, log: Path | None = None) -> None:
        self.column, self.log = column, log
        self.process: subprocess.Popen[str] | None = None
        self.version = ""
        self.unusable: Outcome | None = None

    def exchange(self, message: Column | Job, limit: float) -> Outcome | str:
        try:
            self.connection.send(message)
            if self.connection.poll(limit):
                answer: Outcome | str = self.connection.recv()
                return answer
            self.stop()
            return Outcome(f"took over {limit:g} s")
        except (EOFError, OSError):
            return Outcome(f"its process ended with status {self.stop()}")

    def start(self) -> None:
        self.connection, theirs = Pipe()
        code = "from harness.program_worker import serve; serve()"
        with theirs, open(self.log or os.devnull, "a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", code, str(theirs.fileno())],
                stdout=log,
                stderr=log,
                text=True,
                env=environment(self.column),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        answer = self.exchange(self.column, START_SECONDS)
        if isinstance(answer, Outcome):
            self.unusable = answer
        else:
            self.version = answer

    def ask(self, job: Job, limit: float) -> Outcome:
        if not self.process and not self.unusable:
            self.start()
        outcome = self.unusable or self.exchange(job, limit)
        assert isinstance(outcome, Outcome)
        if outcome.error and self.column.peer in WEFT_PEERS:
            self.stop()  # a kernel's fault leaves a GPU's context unusable
        return outcome

    def stop(self) -> int | None:
        process, self.process = self.process, None
        if not process:
            return None
        end_group(process)
        return process.wait()
