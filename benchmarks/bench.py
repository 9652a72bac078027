"""Times Weft beside each peer that is installed, and holds the figures to its targets.

Writes results.json, report.txt, chart.svg, and a log of any process that had something to say.
The status is 1 if Weft or a C program failed. Neither a library's failure nor a missed target
changes it.
"""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness.chart import draw
from harness.peer_weft import present_devices
from harness.report import report
from harness.results import RIVALS, WEFT_MODES, Device, Results
from harness.runner import PARTS, PLAN, Options, Runner
from harness.workloads import WORKLOADS

CPU_SCALE, GPU_SCALE = 4096, 8192
# On a CPU, running a large workload once would take longer than compiling it.
CPU_FIRST_SCALE = 256
# Every extent is then whole, and suits the hand-fused loops' blocks.
SCALE_STEP = 64
OWN_PEERS = (*WEFT_MODES, "c", "c-stream", "bare")


def list_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = list(dict.fromkeys(text.split(",")))
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(choices)}")
        return names

    return parse


def scale(text: str) -> int:
    value = int(text)
    if value <= 0 or value % SCALE_STEP:
        raise argparse.ArgumentTypeError(f"a scale is a positive multiple of {SCALE_STEP}")
    return value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a Meson build folder, with the target bench-programs built")
    add("--devices", type=list_of(PLAN), help=f"some of {','.join(PLAN)}; by default all present")
    for name, choices in (
        ("peers", WEFT_MODES + RIVALS),
        ("workloads", WORKLOADS),
        ("parts", PARTS),
    ):
        add(
            f"--{name}",
            type=list_of(choices),
            default=list(choices),
            help=f"some of {', '.join(choices)}",
        )
    add("--scale", type=scale, help=f"n; by default {CPU_SCALE} on a CPU and {GPU_SCALE} on a GPU")
    add("--first-scale", type=scale, help=f"n for first calls; {CPU_FIRST_SCALE} on a CPU")
    add("--most-nodes", type=int, default=10**6, help="the largest graph of the part 'nodes'")
    add("--torch-on-cpu", action="store_true", help="include torch.compile, which is slow, there")
    add("--seconds", type=float, default=0.2, help="time for the samples of one figure")
    add("--timeout", type=float, default=150, help="seconds that one peer may take on one device")
    add("--output", type=Path, help="the folder for results; by default BUILD/bench")
    add("--report", action="store_true", help="time nothing; report on the folder's results.json")
    return parser.parse_args()


def register_nvidia_opencl(scratch: Path) -> None:
    """Offers NVIDIA's OpenCL driver, which containers often have but do not register."""
    if "OCL_ICD_VENDORS" in os.environ:
        return
    ldconfig = shutil.which("ldconfig") or shutil.which("/sbin/ldconfig")
    listing = subprocess.check_output([ldconfig, "-p"], text=True) if ldconfig else ""
    drivers = [line.split()[-1] for line in listing.splitlines() if "libnvidia-opencl.so.1" in line]
    if drivers:
        vendors = scratch / "vendors"
        vendors.mkdir()
        (vendors / "nvidia.icd").write_text(drivers[0] + "\n")
        os.environ["OCL_ICD_VENDORS"] = str(vendors)


def choose_devices(arguments: argparse.Namespace) -> dict[str, Device]:
    # In another process, so that this one holds no driver's threads or memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        present = pool.submit(present_devices, arguments.build.resolve()).result()
    devices = {}
    for device in arguments.devices or present:
        if device not in present:
            sys.exit(f"there is no {device} device; `weft devices` says why")
        on_gpu = present[device] == present.get("cuda")
        size = arguments.scale or (GPU_SCALE if on_gpu else CPU_SCALE)
        first = arguments.first_scale or (size if on_gpu else min(size, CPU_FIRST_SCALE))
        devices[device] = Device(present[device], size, first)
    return devices


def measure(arguments: argparse.Namespace, output: Path) -> Results:
    build = arguments.build.resolve()
    if not (build / "benchmarks" / "libworkloads.so").exists():
        sys.exit(f"first run: ninja -C {arguments.build} bench-programs")
    output.mkdir(parents=True, exist_ok=True)
    options = Options(
        build,
        output,
        arguments.peers,
        arguments.parts,
        arguments.workloads,
        arguments.torch_on_cpu,
        arguments.most_nodes,
        arguments.seconds,
        arguments.timeout,
    )
    with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
        register_nvidia_opencl(Path(scratch))
        results = Results(len(os.sched_getaffinity(0)), choose_devices(arguments))
        runner = Runner(options, results, Path(scratch))
        try:
            for device in results.devices:
                runner.run_device(device)
        except KeyboardInterrupt:
            print("interrupted: the report is partial")
    return results


def main() -> int:
    arguments = parse_arguments()
    output = arguments.output or arguments.build / "bench"
    results = (
        Results.load(output / "results.json") if arguments.report else measure(arguments, output)
    )
    text = "\n".join(report(results))
    print(text)
    (output / "report.txt").write_text(text.lstrip() + "\n")
    if chart := draw(results):
        (output / "chart.svg").write_text(chart, encoding="utf-8")
    return int(any(each.error and each.peer in OWN_PEERS for each in results.records))


if __name__ == "__main__":
    sys.exit(main())
