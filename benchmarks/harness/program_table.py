"""The table of whole programs. Workers check and compile side by side, then time one at a time."""

import json
import os
import statistics
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from .program import FILES, Program
from .program_worker import WEFT_PEERS, Column, Job, Outcome, Worker

PEERS = {
    "cuda": ("weft", "baseline", "unfused", "torch", "jax"),
    "opencl": ("weft", "baseline", "unfused"),
    "cpu": ("weft", "baseline", "unfused", "torch", "jax", "openmp", "numpy"),
}
RIVALS = ("torch", "jax", "openmp", "numpy")
# Workers for each 16 cores. These peers compile at full size before any timing starts, except that
# on a CPU, running unfused would take longer than the compiles that it saved.
COMPILERS = {"torch": 10, "jax": 4, "weft": 3, "baseline": 2, "unfused": 2}
# A CPU's memory-bound programs grow until their inputs are this many times its largest cache.
CACHE_MULTIPLE = 2
# NumPy runs memory-bound programs at this share of the size, and its time is scaled up.
NUMPY_SHARE, NUMPY_SECONDS = 1 / 16, 8
FLOOR_MEGABYTES = 1024


@dataclass(frozen=True)
class TableOptions:
    build: Path
    baseline: Path | None
    output: Path
    programs: list[str]
    peers: list[str]
    size: float
    seconds: float
    limit: float


@dataclass
class Row:
    """Times are seconds, under their columns' titles."""

    name: str
    inputs: str
    times: dict[str, float] = field(default_factory=dict)
    kernels: int = 0


def largest_cache_bytes() -> int:
    sizes = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return max((int(path.read_text().strip().removesuffix("K")) << 10 for path in sizes), default=0)


def against(
    title: str, ratios: dict[str, float], mean: float | None, each: float | None, *, most: bool
) -> Iterable[str]:
    """The geometric mean and the worst row, beside their targets, which are limits if `most`."""

    def judged(value: float, target: float | None) -> str:
        if target is None:
            return f"{value:.2f}"
        met = value <= target if most else value >= target
        return f"{value:.2f} (target {target:g}: {'met' if met else 'MISSED'})"

    if ratios:
        worst = (max if most else min)(ratios, key=ratios.__getitem__)
        found = statistics.geometric_mean(ratios.values())
        yield (
            f"{title}: mean of {len(ratios)} rows {judged(found, mean)}"
            f"; worst {worst} {judged(ratios[worst], each)}"
        )


class Table:
    """One processor's table. OpenCL shares CUDA's when the GPU is the same."""

    def __init__(self, options: TableOptions, devices: list[str], *, on_gpu: bool) -> None:
        self.options, self.devices, self.on_gpu = options, devices, on_gpu
        self.cores = len(os.sched_getaffinity(0))
        self.columns: dict[str, Column] = {}
        for device in devices:
            for peer in PEERS[device]:
                build = options.baseline if peer == "baseline" else options.build
                if build and (peer == "baseline" or peer in options.peers):
                    title = peer if device == devices[0] else f"{device[-2:]}-{peer}"
                    self.columns[device if peer == "weft" else title] = Column(device, peer, build)
        self.originals = {name: Program.parse(name, FILES[name].read_text()) for name in FILES}
        self.workers: list[Worker] = []
        self.prepared: dict[tuple[str, str], tuple[Worker, Outcome]] = {}
        self.rows: list[Row] = []
        self.notes: list[str] = []
        self.failed = False

    def say(self, line: str) -> None:
        print(line, flush=True)
        with (self.options.output / "programs.txt").open("a") as file:
            print(line, file=file)

    def sized(self, name: str, share: float = 1) -> Program:
        program, factor = self.originals[name], self.options.size * share
        if not self.on_gpu and not program.compute_bound:
            factor *= max(1, CACHE_MULTIPLE * largest_cache_bytes() / program.input_bytes)
        return program if factor == 1 else program.scaled(factor)

    def copy_bandwidth(self) -> float:
        program = self.options.build / "benchmarks" / ("bare_cuda" if self.on_gpu else "bare_host")
        megabytes = max(1, round(FLOOR_MEGABYTES * min(1, self.options.size)))
        run = subprocess.run([program, str(megabytes)], capture_output=True, text=True)
        if run.returncode != 0:
            self.notes.append(f"no floors: {run.stderr.strip()}")
            return 0
        return float(json.loads(run.stdout.splitlines()[0])["bytes_per_second"])

    def prepare(self, pool: ThreadPoolExecutor) -> None:
        free_cores = threading.Semaphore(self.cores)

        def drain(title: str, worker: Worker, queue: deque[str]) -> None:
            while True:
                with free_cores:
                    try:
                        name = queue.popleft()
                    except IndexError:
                        return
                    peer = worker.column.peer
                    compiles = peer in COMPILERS and (self.on_gpu or peer != "unfused")
                    job = Job(self.originals[name].small(), self.sized(name) if compiles else None)
                    self.prepared[title, name] = worker, worker.ask(job, self.options.limit)

        # The largest compiles are those of the compute-bound programs and of the longest texts.
        order = sorted(
            self.options.programs,
            key=lambda name: (self.originals[name].compute_bound, len(self.originals[name].text)),
            reverse=True,
        )
        tasks = []
        for title, column in self.columns.items():
            queue, log = deque(order), self.options.output / "programs.log"
            for _ in range(max(1, COMPILERS.get(column.peer, 1) * min(self.cores, 16) // 16)):
                self.workers.append(Worker(column, log))
                tasks.append(pool.submit(drain, title, self.workers[-1], queue))
        for task in tasks:
            task.result()

    def measure(self, name: str, bandwidth: float) -> Row:
        program = self.sized(name)
        row = Row(name, " ".join(f"{each.dtype}{list(each.shape)}" for each in program.inputs))
        first: tuple[str, Outcome] | None = None
        for title, column in self.columns.items():
            worker, outcome = self.prepared[title, name]
            run, limit = program, self.options.limit
            if column.peer == "numpy":
                run = program if program.compute_bound else self.sized(name, NUMPY_SHARE)
                limit = min(limit, NUMPY_SECONDS)
            if not outcome.error and not outcome.absent:
                outcome = worker.ask(Job(None, run, self.options.seconds), limit)
            if outcome.error and not outcome.absent:
                self.notes.append(f"{name}, {title}: {outcome.error}")
                self.failed |= column.peer in ("weft", "unfused", "openmp")
            if not outcome.seconds:
                continue
            row.times[title] = outcome.seconds * program.input_bytes / run.input_bytes
            if title == self.devices[0]:
                row.kernels = outcome.kernels
            if run == program:
                first = first or (title, outcome)
                if difference := program.difference(outcome.samples, first[1].samples):
                    self.notes.append(f"{name}: {title} DIFFERS from {first[0]}: {difference}")
                    self.failed = True
        if first and bandwidth and not program.compute_bound:
            row.times["floor"] = (program.input_bytes + first[1].result_bytes) / bandwidth
        return row

    def ratios(self, above: Iterable[str], below: str) -> dict[str, float]:
        """For each row, the least time of some columns over the time of another."""
        return {
            row.name: min(times) / row.times[below]
            for row in self.rows
            if below in row.times and (times := [row.times[x] for x in above if x in row.times])
        }

    def summary(self) -> Iterable[str]:
        own = self.devices[0]
        floors = self.ratios([own], "floor")

        def speed(title: str, over: list[str], mean: float | None, each: float | None) -> list[str]:
            return [*against(f"Speed over {title}", self.ratios(over, own), mean, each, most=False)]

        if own == "cuda":
            yield from speed("the faster of torch and jax", ["torch", "jax"], 1.7, 0.95)
            yield from against("Floors", floors, 1.7, None, most=True)
            eight = {name: floors[name] for name in floors if name == "eight_steps"}
            yield from against("Floors of eight stencil steps", eight, None, 3, most=True)
            opencl = self.ratios(["opencl"], own)
            opencl = {name: x for name, x in opencl.items() if "@" not in self.originals[name].text}
            yield from against("OpenCL's time over CUDA's, with no @", opencl, None, 1.3, most=True)
        else:
            yield from against("Floors", floors, 1.5 if own == "cpu" else None, None, most=True)
            yield from speed("torch", ["torch"], 3, None)
            yield from speed("jax", ["jax"], None, None)
            yield from speed("OpenMP", ["openmp"], 1.5, None)
            yield from speed("NumPy", ["numpy"], None, 0.83)
        yield from speed("unfused", ["unfused"], None, 0.83 if own == "cpu" else None)
        yield from speed("the baseline", ["baseline"], None, None)

    def print_rows(self, bandwidth: float) -> None:
        titles = [*self.columns, "floor"]

        def line(name: str, cells: Iterable[str]) -> None:
            self.say(f"{name:<17}" + "".join(f" {cell:>10}" for cell in cells))

        line("milliseconds", ["kernels", *titles, "floors", "over best"])
        for name in self.options.programs:
            self.rows.append(row := self.measure(name, bandwidth))
            own = self.devices[0]
            ratios = self.ratios([own], "floor").get(name), self.ratios(RIVALS, own).get(name)
            cells = [f"{1e3 * row.times[x]:.4g}" if x in row.times else "-" for x in titles]
            cells += [f"{ratio:.2f}" if ratio else "-" for ratio in ratios]
            line(name, [str(row.kernels or "-"), *cells])
            for note in self.notes:
                self.say(f"    {note}")
            self.notes.clear()

    def run(self, model: str) -> None:
        start, bandwidth = time.monotonic(), self.copy_bandwidth()
        self.say(f"\nWhole programs on {model}, which copies {bandwidth / 1e9:.0f} GB/s")
        pool = ThreadPoolExecutor(64)
        try:
            self.prepare(pool)
            for title, column in list(self.columns.items()):
                if all(self.prepared[title, name][1].absent for name in self.options.programs):
                    reason = self.prepared[title, self.options.programs[0]][1].error
                    self.say(f"No {column.peer}: {reason or 'it has none of these programs'}")
                    del self.columns[title]
            versions = {
                f"{each.column.peer} {each.version}"
                for each in self.workers
                if each.version and each.column.peer not in WEFT_PEERS
            }
            elapsed = time.monotonic() - start
            self.say("; ".join([f"Checked and compiled in {elapsed:.0f} s", *sorted(versions)]))
            self.print_rows(bandwidth)
        finally:
            for worker in self.workers:
                worker.unusable = Outcome("interrupted")
                worker.stop()
            pool.shutdown()
        for line in self.summary():
            self.say(line)
        self.say(f"Means are geometric. The table took {time.monotonic() - start:.0f} s.")


def run_tables(options: TableOptions, devices: list[str], models: dict[str, str]) -> bool:
    """Whether Weft ran every program, and all results agreed. `models` has every device."""
    (options.output / "programs.txt").write_text("")
    (options.output / "programs.log").write_text("")
    on_gpu = [x for x in PEERS if x in devices and models[x] == models.get("cuda")]
    saved, passed = {}, True
    for group in filter(None, [on_gpu, *([x] for x in devices if x not in on_gpu)]):
        table = Table(options, group, on_gpu=group == on_gpu)
        table.run(f"{models[group[0]]} ({', '.join(group)})")
        saved[group[0]] = [vars(row) for row in table.rows]
        (options.output / "programs.json").write_text(json.dumps(saved, indent=1) + "\n")
        passed &= not table.failed
    return passed
