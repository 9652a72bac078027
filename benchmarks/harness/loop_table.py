"""The benchmark of loops and compiled functions: runs each peer, and holds Weft to its targets."""

import json
import math
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from .loop_cases import CASES
from .loop_worker import CHAIN
from .runner import end_group

AXPY, AXPY_THREADS = "call_axpy", "call_axpy_threads"
LOOPS = (AXPY, AXPY_THREADS, CHAIN, *CASES)
PEERS = {
    "cuda": ("weft", "kernel", "jax", "bare"),
    "cpu": ("weft", "weft-1", "c", "numpy", "jax", "bare"),
}
FLOOR_MEGABYTES = 256
LEGEND = (
    "Times are for one call, or for one step of 1,000. weft-1 and c have one thread, kernel is",
    "hand-written CUDA, and bare is a launch or a copy of the grid with nothing else.",
)

Figures = dict[str, Any]


@dataclass
class LoopTable:
    """Another benchmark can derive from it, with its own class variables and targets."""

    title: ClassVar[str] = "loops"
    worker: ClassVar[str] = "loop_worker"
    names: ClassVar[tuple[str, ...]] = LOOPS
    peers: ClassVar[dict[str, tuple[str, ...]]] = PEERS
    legend: ClassVar[tuple[str, ...]] = LEGEND

    build: Path
    output: Path
    scratch: Path
    device: str
    chosen: list[str]
    size: float
    seconds: float
    limit: float
    cells: dict[tuple[str, str], Figures] = field(default_factory=dict)

    def lines_of(self, command: list[str]) -> Iterator[Figures]:
        """A command's lines of JSON. It is ended if one takes longer than the limit."""
        search_path = (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH"))
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "WEFT_CACHE_DIR": str(self.scratch / "weft"),
            "JAX_PLATFORMS": self.device,
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        }
        with (
            (self.output / f"{self.title}.log").open("a") as log,
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=environment,
                start_new_session=True,
            ) as process,
        ):
            assert process.stdout
            try:
                while True:
                    watchdog = threading.Timer(self.limit, end_group, [process])
                    watchdog.daemon = True
                    watchdog.start()
                    line = process.stdout.readline()
                    watchdog.cancel()
                    if not line:
                        return
                    if line.startswith('{"'):
                        yield json.loads(line)
            finally:
                end_group(process)

    def collect(self, command: list[str]) -> None:
        for figures in self.lines_of(command):
            self.cells[figures.pop("case"), figures.pop("peer")] = figures

    def cases_of(self, peer: str) -> list[str]:
        return [CHAIN] * (peer == "numpy" and CHAIN in self.chosen) + [
            name
            for name, case in CASES.items()
            if name in self.chosen and peer in getattr(case, f"on_{self.device}").split()
        ]

    def run_peer(self, peer: str) -> None:
        """A worker that dies or hangs loses one cell, and another takes the rest."""
        waiting = self.cases_of(peer)
        worker = [sys.executable, "-c", f"from harness.{self.worker} import main; main()"]
        settings = (self.build, self.scratch, self.device, peer, self.size, self.seconds)
        while waiting:
            self.collect([*worker, *map(str, settings), *waiting])
            waiting = [name for name in waiting if (name, peer) not in self.cells]
            if waiting:
                self.cells[waiting.pop(0), peer] = {"error": "crashed, or ran out of time"}

    def run_programs(self) -> None:
        folder = self.build / "benchmarks"
        if {AXPY, AXPY_THREADS, CHAIN} & set(self.chosen):
            self.collect([str(folder / "function_calls"), self.device])
            self.cells.setdefault((CHAIN, "weft"), {"error": "function_calls failed"})
        if not {CHAIN, "heat"} & set(self.chosen):
            return
        bare = "bare_cuda" if self.device == "cuda" else "bare_host"
        megabytes = max(1, round(FLOOR_MEGABYTES * self.size))
        for figures in self.lines_of([str(folder / bare), str(megabytes)]):
            grid = self.cells.get(("heat", "weft"), {}).get("bytes")
            if figures["case"] == "copy" and grid:
                self.cells["heat", "bare"] = {"seconds": 2 * grid / figures["bytes_per_second"]}
            elif figures["part"] == "small":
                self.cells[CHAIN, "bare"] = {"seconds": figures["seconds"]}

    def figure(self, name: str, peer: str = "weft", key: str = "seconds") -> float:
        return float(self.cells.get((name, peer), {}).get(key, math.nan))

    def targets(self, name: str) -> Iterator[tuple[str, float, float]]:
        """Each is a figure's name, its value, and the most that it may be."""
        on_gpu, own = self.device == "cuda", self.figure(name)

        def over(peer: str, most: float, first: str = "weft") -> tuple[str, float, float]:
            return f"{first} / {peer}", self.figure(name, first) / self.figure(name, peer), most

        kernels = self.figure(name, key="kernels")
        if name == AXPY:
            yield "ns more than c", (own - self.figure(name, "c")) * 1e9, 50
        elif name == AXPY_THREADS:
            yield "threads / alone", own / self.figure(AXPY), 1.1
        elif name == CHAIN:
            yield over("bare", 1.15) if on_gpu else over("numpy", 1 / 4)
        elif name in ("poisson_walls", "maxwell_2d"):
            yield from [("us", own * 1e6, 3), over("jax", 1 / 3)] if on_gpu else [over("c", 1.1)]
        elif name in ("mandelbrot", "implied_volatility"):
            yield "kernels", kernels, 1
            yield over("kernel", 1.2) if on_gpu else over("c", 1 / 3, "weft-1")
        elif name == "heat":
            yield over("bare", 0.5)
        elif name == "gradient":
            yield "compiles", self.figure(name, key="compiles"), 9
            yield "states", self.figure(name, key="states"), 99
        else:
            yield "kernels", kernels, 2
            if not on_gpu:
                yield over("c", 1.3 if name == "filter_signal" else 1)

    def spell_cell(self, name: str, peer: str) -> str:
        cell = self.cells.get((name, peer), {})
        if "seconds" not in cell:
            return "failed" if "error" in cell else "-"
        scale, unit = next(
            each
            for each in ((1, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns"), (0, ""))
            if cell["seconds"] >= each[0]
        )
        return f"{cell['seconds'] / (scale or 1):.3g} {unit}"

    def report(self, model: str) -> Iterator[str]:
        peers = self.peers[self.device]
        yield f"\n{self.device}: {model}, {len(os.sched_getaffinity(0))} CPU threads"
        yield f"{'':20}" + "".join(f"{peer:>10}" for peer in peers) + "  targets"
        for name in self.names:
            if name in self.chosen and (name, "weft") in self.cells:
                verdicts = [
                    f"{label} {value:.3g} {'<=' if value <= most else 'MISSES'} {most:.3g}"
                    for label, value, most in self.targets(name)
                    if not math.isnan(value)
                ]
                times = "".join(f"{self.spell_cell(name, peer):>10}" for peer in peers)
                yield f"{name:20}{times}  {'; '.join(verdicts)}"
        for (name, peer), cell in self.cells.items():
            if "error" in cell:
                yield f"{name}, {peer}: {cell['error']}"

    def has_passed(self) -> bool:
        """A library's failure does not count."""
        own = ("weft", "weft-1", "generated", "c")
        return not any("error" in cell and peer in own for (_, peer), cell in self.cells.items())


def run_loop_tables(tables: list[LoopTable], peers: list[str], models: dict[str, str]) -> bool:
    """Writes TITLE.txt, TITLE.json and TITLE.log, after each device."""
    lines, records = list(tables[0].legend if tables else ()), []
    print(*lines, sep="\n")
    for table in tables:
        for peer in table.peers[table.device]:
            if {"weft-1": "weft", "generated": "weft", "fftw": "c", "kernel": "cupy"}.get(
                peer, peer
            ) in peers:
                table.run_peer(peer)
        table.run_programs()
        report = list(table.report(models[table.device]))
        print(*report, sep="\n", flush=True)
        lines += report
        records += [
            {"device": table.device, "case": name, "peer": peer} | cell
            for (name, peer), cell in table.cells.items()
        ]
        (table.output / f"{table.title}.txt").write_text("\n".join(lines) + "\n")
        (table.output / f"{table.title}.json").write_text(json.dumps(records, indent=1) + "\n")
    return all(table.has_passed() for table in tables)
