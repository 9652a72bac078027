"""Times seeded random programs fused and unfused, and prints those that fusion makes slower.

Each is printed as a `weft bench` command. A program depends only on its seed and on --elements.
The status is 1 if a program failed, or if its fused and unfused results disagree.
"""

import argparse
import math
import random
import shlex
import statistics
import sys
import tempfile
from pathlib import Path

from bench import positive, register_nvidia_opencl
from harness.program import Program
from harness.program_worker import Column, Job, Worker
from harness.workloads import Shape

LOSS = 1.2
# A smaller loss is within the cost of planning and of one launch.
LEAST_LOST_SECONDS = 20e-6
CONFIRMATIONS = 2
SHORT_EXTENTS = (2, 3, 4, 8, 9, 16, 64)
# Every operation keeps values positive and moderate, so that results can be compared.
UNARY = ("sqrt({0})", "exp(-{0})", "tanh({0})", "0.5 * {0} + 0.25", "1 / (1 + {0})", "log1p({0})")
BINARY = (
    "{0} + {1}",
    "{0} * {1}",
    "{0} / (1 + {1})",
    "maximum({0}, {1})",
    "hypot({0}, {1})",
    "where({0} > {1}, {0}, {1})",
)


class Builder:
    """Each operation reads the latest value, and returns the next one's expression and shape."""

    def __init__(self, seed: int, elements: int) -> None:
        self.random, self.elements = random.Random(seed), elements
        self.dtype = self.random.choice(("f32", "f32", "f64"))
        self.inputs: list[str] = []
        self.values: list[tuple[str, Shape]] = []
        rank = self.random.choice((1, 2, 2, 2, 3, 3))
        short = [self.random.choice(SHORT_EXTENTS) for _ in range(self.random.randrange(rank))]
        long = round((elements / math.prod(short)) ** (1 / (rank - len(short))))
        shape = short + [
            max(4, long + self.random.choice((0, 0, 1, -3))) for _ in range(rank - len(short))
        ]
        self.random.shuffle(shape)
        self.new_input(tuple(shape))

    def new_input(self, shape: Shape) -> str:
        name = f"x{len(self.inputs)}"
        self.inputs.append(f"{name}='{self.dtype}[{','.join(map(str, shape))}]'")
        self.values.append((name, shape))
        return name

    def other(self, x: str, shape: Shape) -> str:
        """An earlier value of this shape, or a new input."""
        earlier = [name for name, each in self.values if each == shape and name != x]
        reuse = earlier and self.random.random() < 0.7
        return self.random.choice(earlier) if reuse else self.new_input(shape)

    def operation(self, x: str, shape: Shape) -> tuple[str, Shape] | None:
        choose, rank = self.random.choice, len(shape)
        axis = self.random.randrange(rank)
        extent, room = shape[axis], 4 * self.elements // math.prod(shape)

        def along(*extents: int) -> Shape:
            return (*shape[:axis], *extents, *shape[axis + 1 :])

        def cut(part: str) -> str:
            return f"{x}[{':, ' * axis}{part}]"

        kinds = "unary binary binary broadcast stencil slice pad roll transpose stack concat reduce"
        match choose(f"{kinds} normalise scan product".split()):
            case "unary":
                return choose(UNARY).format(x), shape
            case "binary":
                return choose(BINARY).format(x, self.other(x, shape)), shape
            case "broadcast":
                return choose(BINARY).format(x, self.other(x, along(1))), shape
            case "stencil" if extent > 3:
                return f"({cut(':-2')} + {cut('1:-1')} + {cut('2:')}) / 3", along(extent - 2)
            case "slice" if extent > 2:
                part, left = choose(
                    (("1:", extent - 1), ("::2", -(-extent // 2)), ("::-1", extent))
                )
                return cut(part), along(left)
            case "pad" if room > 1:
                widths = tuple((1, 1) if each == axis else (0, 0) for each in range(rank))
                mode = choose(("constant", "edge", "wrap"))
                return f'pad({x}, {widths}, "{mode}")', along(extent + 2)
            case "roll":
                return f"0.5 * ({x} + roll({x}, {choose((1, -1, 5))}, {axis}))", shape
            case "transpose" if rank > 1:
                order = (*range(axis), *range(axis + 1, rank), axis)[:: choose((1, -1))]
                return f"permute_dims({x}, {order})", tuple(shape[each] for each in order)
            case "stack" if room > 2 and rank < 4:
                parts = [x, self.other(x, shape), choose(UNARY).format(x)][: choose((2, 3))]
                axis = choose((0, axis, rank))
                stacked = (*shape[:axis], len(parts), *shape[axis:])
                return f"stack(({', '.join(parts)}), {axis})", stacked
            case "concat" if room > 1:
                return f"concat(({x}, {self.other(x, shape)}), {axis})", along(2 * extent)
            case "reduce" if rank > 1:
                return f"{choose(('mean', 'amax', 'amin'))}({x}, axis={axis})", along()
            case "normalise":
                reduction = choose(("mean", "amax"))
                return f"{x} / (1 + {reduction}({x}, axis={axis}, keepdims=True))", shape
            case "scan":
                return f"cumsum({x}, {axis}) / {extent}", shape
            case "product" if rank > 1:
                columns = choose(SHORT_EXTENTS)
                if columns <= room * shape[-1] and columns * shape[-1] <= self.elements:
                    matrix = self.new_input((shape[-1], columns))
                    return f"{x} @ {matrix} / {shape[-1]}", (*shape[:-1], columns)
        return None

    def text(self) -> str:
        (x, shape), statements, count = self.values[0], list[str](), self.random.randint(2, 9)
        while len(statements) < count:
            if made := self.operation(x, shape):
                x, shape = f"t{len(statements)}", made[1]
                statements.append(f"{x} = {made[0]}")
                self.values.append((x, shape))
        if self.random.random() < 0.25:
            x = f"t{self.random.randrange(count - 1)}, {x}"
        return f"# {' '.join(self.inputs)}\n{'; '.join(statements)}; {x}"


def compare(workers: list[Worker], program: Program, seconds: float) -> tuple[float | None, str]:
    """The fused time over the unfused, or None for a failure, and what to print of it."""
    fused = unfused = math.inf
    for _ in range(1 + CONFIRMATIONS):
        one, other = (worker.ask(Job(None, program, seconds), 60) for worker in workers)
        if error := one.error or other.error or program.difference(one.samples, other.samples):
            return None, f"FAILED: {error}"
        fused, unfused = min(fused, one.seconds), min(unfused, other.seconds)
        if fused <= max(LOSS * unfused, unfused + LEAST_LOST_SECONDS):
            return fused / unfused, ""
    return fused / unfused, (
        f"{fused / unfused:.2f} times as long: fused {1e3 * fused:.4g} ms in {one.kernels} kernels,"
        f" unfused {1e3 * unfused:.4g} ms in {other.kernels}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a Meson build folder")
    add("--device", default="cpu", help="cpu, cuda or opencl")
    add("--seed", type=int, default=0, help="the first program's; the others follow")
    add("--count", type=int, default=100, help="how many programs")
    add("--elements", type=positive, default=1 << 22, help="about how many in the first input")
    add("--seconds", type=positive, default=0.02, help="time for the samples of one figure")
    arguments = parser.parse_args()
    build, device = arguments.build.resolve(), arguments.device
    workers = [Worker(Column(device, peer, build)) for peer in ("weft", "unfused")]
    ratios, losses, failures = [], 0, 0
    with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
        register_nvidia_opencl(Path(scratch))
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            text = Builder(seed, max(1024, int(arguments.elements))).text()
            ratio, remark = compare(workers, Program.parse("random", text), arguments.seconds)
            if ratio is None:
                failures += 1
            else:
                ratios.append(ratio)
                losses += bool(remark)
            if remark:
                inputs, formula = text.removeprefix("# ").splitlines()
                print(f"# seed {seed}: {remark}")
                print(f"weft bench --device {device} {shlex.quote(formula)} {inputs}", flush=True)
    if ratios:
        print(
            f"# Fusion loses {losses} of {len(ratios)} programs by more than a fifth."
            f" The geometric mean of its gain is {1 / statistics.geometric_mean(ratios):.2f}."
        )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
