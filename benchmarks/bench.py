"""Times Weft beside each peer that is installed, and holds the figures to its targets.

The whole programs of programs/ come first, and write programs.txt, programs.json and programs.log.
The loops and compiled functions write loops.txt, loops.json and loops.log.
The numerical cases, such as sorts and sparse products, write numerical.txt, .json and .log.
The Python package, beside numexpr and NumPy on the CPU, writes python.txt.
The fourteen workloads write results.json, report.txt, chart.svg, and a log of any process that had
something to say. The status is 1 if Weft or a C program failed, or if results disagree.
Neither a library's failure nor a missed target changes it.
"""

import argparse
import math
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
from harness.loop_table import LoopTable, run_loop_tables
from harness.numerical_table import NumericalTable
from harness.peer_weft import present_devices
from harness.program import FILES
from harness.program_table import PEERS as PROGRAM_PEERS
from harness.program_table import TableOptions, run_tables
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


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a Meson build folder, with the target bench-programs built")
    add("--devices", type=list_of(PLAN), help=f"some of {','.join(PLAN)}; by default all present")
    add(
        "--only",
        choices=("programs", "loops", "numerical", "python", "workloads"),
        help="run one of the five benchmarks",
    )
    for name, choices in (
        ("peers", (*WEFT_MODES, *RIVALS, "openmp")),
        ("programs", FILES),
        ("loops", LoopTable.names),
        ("numerical", NumericalTable.names),
        ("workloads", WORKLOADS),
        ("parts", PARTS),
    ):
        add(
            f"--{name}",
            type=list_of(choices),
            default=list(choices),
            help=f"some of {', '.join(choices)}",
        )
    add(
        "--size",
        type=positive,
        default=1,
        help="multiplies the data of all but the workloads, as in 0.1",
    )
    add("--baseline", type=Path, help="another build folder, whose Weft also runs the programs")
    add(
        "--limit", type=positive, default=60, help="seconds to compile a program, or to time a loop"
    )
    add(
        "--scale",
        type=scale,
        help=f"the workloads' n; by default {CPU_SCALE} on a CPU and {GPU_SCALE} on a GPU",
    )
    add("--first-scale", type=scale, help=f"n for first calls; {CPU_FIRST_SCALE} on a CPU")
    add("--most-nodes", type=int, default=10**6, help="the largest graph of the part 'nodes'")
    add("--torch-on-cpu", action="store_true", help="give the workloads torch.compile there")
    add("--seconds", type=positive, default=0.2, help="time for the samples of one figure")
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


def find_devices(arguments: argparse.Namespace) -> dict[str, str]:
    # In another process, so that this one holds no driver's threads or memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        present = pool.submit(present_devices, arguments.build.resolve()).result()
    for device in arguments.devices or ():
        if device not in present:
            sys.exit(f"there is no {device} device; `weft devices` says why")
    # A software Vulkan device imitates a GPU slowly, and is timed only when it is named.
    if not arguments.devices and present.get("vulkan", "").startswith("llvmpipe"):
        del present["vulkan"]
    return present


def choose_scales(arguments: argparse.Namespace, present: dict[str, str]) -> dict[str, Device]:
    devices = {}
    for device in arguments.devices or present:
        on_gpu = present[device] == present.get("cuda")
        size = arguments.scale or (GPU_SCALE if on_gpu else CPU_SCALE)
        first = arguments.first_scale or (size if on_gpu else min(size, CPU_FIRST_SCALE))
        devices[device] = Device(present[device], size, first)
    return devices


def time_programs(arguments: argparse.Namespace, output: Path, present: dict[str, str]) -> bool:
    options = TableOptions(
        arguments.build.resolve(),
        arguments.baseline and arguments.baseline.resolve(),
        output,
        arguments.programs,
        arguments.peers,
        arguments.size,
        arguments.seconds,
        arguments.limit,
    )
    devices = [each for each in arguments.devices or present if each in PROGRAM_PEERS]
    return run_tables(options, devices, present)


def time_cases(
    kind: type[LoopTable],
    arguments: argparse.Namespace,
    output: Path,
    present: dict[str, str],
    scratch: Path,
) -> bool:
    (output / f"{kind.title}.log").write_text("")
    settings = (getattr(arguments, kind.title), arguments.size, arguments.seconds, arguments.limit)
    tables = [
        kind(arguments.build.resolve(), output, scratch, device, *settings)
        for device in arguments.devices or present
        if device in kind.peers
    ]
    return run_loop_tables(tables, arguments.peers, present)


def time_python(arguments: argparse.Namespace, output: Path, present: dict[str, str]) -> bool:
    package = arguments.build.resolve() / "python"
    if "cpu" not in (arguments.devices or present):
        print("python: not run, since it is timed on the cpu device alone")
        return True
    if not any(package.glob("weft/_core*.so")):
        print("python: not run, since the build found no Python.h; install python3-dev")
        return True
    script = Path(__file__).with_name("python_package.py")
    done = subprocess.run(
        [sys.executable, script, str(arguments.size), str(arguments.seconds)],
        env=os.environ | {"PYTHONPATH": str(package), "WEFT_DEVICE": "cpu"},
        stdout=subprocess.PIPE,
        text=True,
    )
    print(done.stdout)
    (output / "python.txt").write_text(done.stdout)
    return done.returncode == 0


def time_workloads(
    arguments: argparse.Namespace, output: Path, present: dict[str, str], scratch: Path
) -> Results:
    options = Options(
        arguments.build.resolve(),
        output,
        arguments.peers,
        arguments.parts,
        arguments.workloads,
        arguments.torch_on_cpu,
        arguments.most_nodes,
        arguments.seconds,
        arguments.timeout,
    )
    results = Results(len(os.sched_getaffinity(0)), choose_scales(arguments, present))
    runner = Runner(options, results, scratch)
    try:
        for device in results.devices:
            runner.run_device(device)
    except KeyboardInterrupt:
        print("interrupted: the report is partial")
    return results


def report_workloads(results: Results, output: Path) -> bool:
    text = "\n".join(report(results))
    print(text)
    (output / "report.txt").write_text(text.lstrip() + "\n")
    if chart := draw(results):
        (output / "chart.svg").write_text(chart, encoding="utf-8")
    return not any(each.error and each.peer in OWN_PEERS for each in results.records)


def main() -> int:
    arguments = parse_arguments()
    output = arguments.output or arguments.build / "bench"
    if arguments.report:
        return int(not report_workloads(Results.load(output / "results.json"), output))
    if not (arguments.build / "benchmarks" / "libworkloads.so").exists():
        sys.exit(f"first run: ninja -C {arguments.build} bench-programs")
    if arguments.baseline and not (arguments.baseline / "libweft.so").exists():
        sys.exit(f"{arguments.baseline} has no libweft.so")
    output.mkdir(parents=True, exist_ok=True)
    passed = True
    with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
        register_nvidia_opencl(Path(scratch))
        present = find_devices(arguments)
        if arguments.only in (None, "programs"):
            passed &= time_programs(arguments, output, present)
        for kind in (LoopTable, NumericalTable):
            if arguments.only in (None, kind.title):
                passed &= time_cases(kind, arguments, output, present, Path(scratch))
        if arguments.only in (None, "python"):
            passed &= time_python(arguments, output, present)
        if arguments.only in (None, "workloads"):
            results = time_workloads(arguments, output, present, Path(scratch))
            passed &= report_workloads(results, output)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
