"""Runs each peer and each C program in a process of its own, and saves figures as they come."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .reference import Expected, expect
from .results import Record, Results
from .worker import SMALL_SCALE, Task
from .workloads import WORKLOADS

PARTS = ("workloads", "floor", "first", "small", "nodes", "threads")
# What each peer's worker can measure on each device, in the order of running.
PLAN = {
    "cuda": {
        "weft": "first workloads",
        "fast-math": "workloads",
        "jax": "first workloads small",
        "torch": "workloads small",
        "unfused": "workloads",
        "cupy": "workloads small",
    },
    "opencl": {"weft": "first workloads", "fast-math": "workloads", "unfused": "workloads"},
    "vulkan": {"weft": "first workloads", "fast-math": "workloads", "unfused": "workloads"},
    "cpu": {
        "weft": "first workloads threads",
        "c": "workloads threads floor",
        "c-stream": "workloads floor",
        "fast-math": "workloads",
        "jax": "first workloads small",
        "numpy": "workloads small",
        "numexpr": "workloads",
        "torch": "workloads small",
        "unfused": "workloads",
    },
}
LEAST_NODES = 1000
REFERENCE_THREADS = 4


@dataclass(frozen=True)
class Options:
    build: Path
    output: Path
    peers: list[str]
    parts: list[str]
    workloads: list[str]
    torch_on_cpu: bool
    most_nodes: int
    seconds: float
    timeout: float


def end_group(process: subprocess.Popen[str]) -> None:
    """Ends a process that leads its own group, and any compilers that it started."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


class Runner:
    def __init__(self, options: Options, results: Results, scratch: Path) -> None:
        self.options, self.results, self.scratch = options, results, scratch
        self.expected: dict[tuple[str, int], Expected] = {}

    def environment(self, device: str, peer: str) -> dict[str, str]:
        """For one process, whose caches of kernels start empty."""
        caches = Path(tempfile.mkdtemp(dir=self.scratch))
        search_path = (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH"))
        variables = {
            "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
            "WEFT_CACHE_DIR": str(caches / "weft"),
            "CUDA_CACHE_PATH": str(caches / "cuda"),
            "POCL_CACHE_DIR": str(caches / "pocl"),
            "JAX_PLATFORMS": device,
            "JAX_ENABLE_COMPILATION_CACHE": "false",
            "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
        }
        if device == "cpu" and peer in ("numpy", "numexpr", "jax", "torch"):
            # Freed memory stays mapped, which spares them page faults.
            variables |= {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}
        return os.environ | variables

    def add(self, record: Record) -> None:
        self.results.records.append(record)
        self.results.save(self.options.output / "results.json")

    def collect(self, device: str, peer: str, title: str, command: list[str]) -> None:
        """Runs a command that prints a line of JSON per record."""
        start, count = time.monotonic(), len(self.results.records)
        log_path = self.options.output / f"{device}-{title.replace(' ', '-')}.log"
        with (
            log_path.open("w") as log,
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=self.environment(device, peer),
                start_new_session=True,
            ) as process,
        ):
            watchdog = threading.Timer(self.options.timeout, end_group, [process])
            watchdog.start()
            try:
                for line in process.stdout or ():
                    if line.startswith('{"part"'):
                        figures = json.loads(line)
                        part, case, error = (
                            figures.pop(key, "") for key in ("part", "case", "error")
                        )
                        self.add(Record(device, peer, part, case, figures, error))
                process.wait()
            finally:
                watchdog.cancel()
                if process.returncode is None:
                    end_group(process)
        elapsed, messages = time.monotonic() - start, log_path.read_text(errors="replace").strip()
        if not messages:
            log_path.unlink()
        if process.returncode != 0:
            reason = "out of time" if elapsed >= self.options.timeout else messages[-160:]
            self.add(
                Record(device, peer, "process", title, {}, f"status {process.returncode}: {reason}")
            )
        added = self.results.records[count:]
        note = "".join(f", {each.case} is not installed" for each in added if each.part == "absent")
        if any(each.error for each in added):
            note += f", FAILED: see {log_path.name}" if messages else ", FAILED"
        print(f"{device} {title}: {elapsed:.1f} s{note}", flush=True)

    def run_program(self, device: str, peer: str, name: str, *arguments: str) -> None:
        program = self.options.build / "benchmarks" / name
        self.collect(device, peer, f"{name} {arguments[-1]}", [str(program), *arguments])

    def expectations(self, keys: list[tuple[str, int]]) -> dict[tuple[str, int], Expected]:
        missing = [key for key in dict.fromkeys(keys) if key not in self.expected]
        with ThreadPoolExecutor(min(REFERENCE_THREADS, self.results.threads)) as pool:
            found = pool.map(lambda key: expect(WORKLOADS[key[0]], key[1]), missing)
            self.expected |= zip(missing, found, strict=True)
        return {key: self.expected[key] for key in keys}

    def floor_megabytes(self, device: str) -> int:
        """The size of one of the workloads' vectors."""
        return max(1, 4 * self.results.devices[device].scale ** 2 >> 20)

    def run_peer(self, device: str, peer: str, parts: list[str]) -> None:
        options, about = self.options, self.results.devices[device]
        keys = [("chain", SMALL_SCALE)]
        if "first" in parts:
            keys += [(name, about.first_scale) for name in options.workloads]
        if "workloads" in parts or "threads" in parts:
            keys += [(name, about.scale) for name in options.workloads]
        task = Task(
            options.build,
            device,
            peer,
            parts,
            options.workloads,
            about.scale,
            about.first_scale,
            self.floor_megabytes(device) << 20,
            options.seconds,
            self.expectations(keys),
        )
        path = self.scratch / "task.pickle"
        path.write_bytes(pickle.dumps(task))
        worker = "from harness.worker import main; main()"
        self.collect(device, peer, peer, [sys.executable, "-c", worker, str(path)])

    def run_device(self, device: str) -> None:
        options = self.options
        megabytes = str(self.floor_megabytes(device))
        if device == "cuda" and {"floor", "small"} & set(options.parts):
            self.run_program(device, "bare", "bare_cuda", megabytes)
        if device == "cpu" and "floor" in options.parts:
            self.run_program(device, "bare", "bare_host", megabytes)
        if device in ("cpu", "cuda") and "small" in options.parts and "weft" in options.peers:
            self.run_program(device, "weft", "small_calls", device)
        for peer, possible in PLAN[device].items():
            parts = [part for part in possible.split() if part in options.parts]
            unasked = (device, peer) == ("cpu", "torch") and not options.torch_on_cpu
            if parts and peer in options.peers and not unasked:
                self.run_peer(device, peer, parts)
        if device == "cpu" and "nodes" in options.parts and "weft" in options.peers:
            nodes = LEAST_NODES
            while nodes <= options.most_nodes:
                self.run_program(device, "weft", "long_graph", device, str(nodes))
                nodes *= 10
