"""Runs the code in README.md and docs/.

usage: run.py BUILD [--mpi]
"""

import os
import shutil
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import special
from blocks import fenced_blocks, translation_block
from checks import ROOT, WrongBlock, fault_of, needs_mpi, shell

MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}

# Pages that are wrong on purpose, with part of the fault that each must give.
WRONG_PAGES = {
    "```c\nint unused;\n```": "unused",
    '```c\nwf_array z = WF_EXPR("sqtr(x)", x);\n```': "unknown function",
    "```c\nwf_read(x, &dt, 1);\n```": "an error was reported",
    "```c\nint main(void) { return 0; }\n```\n```text\n1\n```": "it shows",
    "```c\nint main(void) { return 0; }\n```\n```cuda\nreturn;\n```": "it shows",
    "```python\nx +\n```": "exit status 1",
    "```sh\nweft walk\nweft cache\n```": "exit status 2",
    "```\n$ weft run 'a + 1' a='[1]'\n[3]\n```": "it shows",
    "```rust\nfn main() {}\n```": "nothing runs",
}
WRONG_TABLE = "| Formula | C |\n|---|---|---|---|\n| | | `x + y` | `wf_sub(x, y)` |\n"


def manual_blocks():
    blocks = []
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        blocks += fenced_blocks(path.name, path.read_text())
    table = ROOT / "docs/translation.md"
    return [*blocks, translation_block(table.name, table.read_text())]


def choose_device(folder):
    """Gives the cpu if it is there, and otherwise the interpreter."""
    try:
        shell("weft run 'a + 1' a='[1]' --device cpu", folder)
    except WrongBlock:
        return "interp"
    return "cpu"


def write_inputs(folder, build, program):
    """The files that the manual's commands name."""
    (folder / "build").symlink_to(build)
    (folder / "include").symlink_to(ROOT / "include")
    (folder / "examples").symlink_to(ROOT / "examples")
    shutil.copy(Path(__file__).with_name("preamble.h"), folder)
    (folder / "program.c").write_text(program.text)
    (folder / "hillshade.txt").write_text("hypot(diff(dem, axis=0)[:, 1:], diff(dem)[1:])\n")
    shell("weft run a a='f32[8,8]' -o a.npy", folder)
    for name in ("b", "dem", "start"):
        shutil.copy(folder / "a.npy", folder / f"{name}.npy")
    with zipfile.ZipFile(folder / "dem.npz", "w") as archive:
        archive.write(folder / "a.npy", "elevation.npy")


def reason_to_skip(block, has_mpi):
    if key := special.key_for(special.NOT_RUN, block):
        return special.NOT_RUN[key]
    if block.language == "python" and block.is_program():
        return "it needs the Python package; python/tests/run.sh runs it"
    if needs_mpi(block) and not (has_mpi and shutil.which("mpirun")):
        return "no MPI; install libopenmpi-dev and openmpi-bin"
    if block.text.startswith("gfortran") and not shutil.which("gfortran"):
        return "no Fortran compiler; install gfortran"
    if block.text.startswith("$ ") and os.environ["WEFT_DEVICE"] != "cpu":
        return "it shows the cpu's plan, and LLVM is missing"
    return None


def main():
    build = Path(sys.argv[1]).resolve()
    os.environ.update(MPI_ENVIRONMENT, PATH=f"{build / 'tools'}:{os.environ['PATH']}")
    blocks = manual_blocks()
    failures = [f"special.py: {key} must name one block" for key in special.stale_keys(blocks)]
    wrong = [(fenced_blocks("wrong", page)[0], part) for page, part in WRONG_PAGES.items()]
    wrong.append((translation_block("wrong", WRONG_TABLE), "x + y: "))

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        inputs = Path(scratch)
        os.environ["WEFT_DEVICE"] = choose_device(inputs)
        write_inputs(inputs, build, blocks[0])
        runs = []
        for block in blocks:
            if reason := reason_to_skip(block, "--mpi" in sys.argv):
                print(f"not run: {block.page}:{block.line}: {reason}")
            else:
                runs.append((block, pool.submit(fault_of, block, inputs)))
        traps = [(block, part, pool.submit(fault_of, block, inputs)) for block, part in wrong]

        for block, run in runs:
            if fault := run.result():
                failures.append(f"{block.page}:{block.line}: {fault}")
        for block, part, run in traps:
            if part not in (run.result() or ""):
                failures.append(f"a wrong block gave {run.result()!r}:\n{block.text}")

    for failure in failures:
        print("FAILED:", failure)
    print(f"ran {len(runs)} blocks, and {len(traps)} that are wrong on purpose")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
