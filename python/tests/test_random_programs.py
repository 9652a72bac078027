"""Seeded programs of views, updates, reductions and loops give exactly NumPy's results.

Their arrays are long enough for the planner to merge, tile and specialise loops. Every value is a
small whole number, so no order of summing can change a result. WEFT_TEST_SEEDS multiplies the
number of seeds, WEFT_TEST_FIRST_SEED moves on to others, and WEFT_DEVICE names the device.
"""

import math
import os
import random

import numpy as np
import pytest

import weft

FIRST_SEED = int(os.environ.get("WEFT_TEST_FIRST_SEED", "1"))
SEEDS = range(FIRST_SEED, FIRST_SEED + 150 * int(os.environ.get("WEFT_TEST_SEEDS", "1")))
DTYPES = ("int8", "uint8", "int16", "int32", "int64", "float32", "float32", "float64")
LARGEST_FLOAT = 1 << 22
NUMPY = vars(np) | {"sliding_window_view": np.lib.stride_tricks.sliding_window_view}
NUMPY |= {"range": range}


class Program:
    """Runs each statement in NumPy as it is drawn, and drops those that NumPy refuses."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.data = np.random.default_rng(seed)
        self.dtype = self.random.choice(DTYPES)
        self.elements = self.random.choice((2500, 2500, 5000, 20_000, 80_000, 300_000))
        self.inputs, self.values, self.statements = {}, {}, []
        self.latest = self.new_input(self.shape_of_about(self.elements))
        count = self.random.randint(2, 9)
        while len(self.statements) < count:
            self.try_statement()
        names = [self.latest, *self.random.sample(sorted(self.values), self.random.randrange(3))]
        self.expected = [self.values[name] for name in names]
        self.text = "\n".join([*self.statements, ", ".join(names)])

    def shape_of_about(self, elements):
        rank = self.random.choice((1, 2, 2, 2, 3, 3, 4))
        shape = [self.random.choice((1, 2, 3, 4, 8, 9, 16, 33)) for _ in range(rank)]
        shape = shape[: self.random.randrange(rank)]
        long = round((elements / math.prod(shape)) ** (1 / (rank - len(shape))))
        shape += [max(2, long + self.random.choice((0, 0, 1, -3))) for _ in range(len(shape), rank)]
        self.random.shuffle(shape)
        return tuple(shape)

    def new_input(self, shape, bound=None):
        name = f"x{len(self.inputs)}"
        numbers = self.data.integers(0, bound or 8, shape)
        self.inputs[name] = numbers if bound else numbers.astype(self.dtype)
        return name

    def array(self, name):
        return self.values[name] if name in self.values else self.inputs[name]

    def other(self, shape):
        """An earlier value of this shape, or a new input that broadcasts to it."""
        earlier = [name for name, value in self.values.items() if value.shape == shape]
        if earlier and self.random.random() < 0.6:
            return self.random.choice(earlier)
        return self.new_input(tuple(self.random.choice((1, each, each, each)) for each in shape))

    def slices(self, shape):
        choices = (":", ":", ":", "1:", ":-1", "1:-1", "2:", "::2", "1::3", "::-1", "-2::-2", ":1")
        return ", ".join(self.random.choice(choices) for _ in shape)

    def factors(self, size):
        shape = []
        for _ in range(self.random.randrange(3)):
            shape.append(self.random.choice([n for n in range(1, 400) if size % n == 0]))
            size //= shape[-1]
        shape.append(size)
        self.random.shuffle(shape)
        return tuple(shape)

    def view(self, x, shape, axis):
        choose, rank = self.random.choice, len(shape)
        shift = choose((1, -1, 2, -3, 7, 64, shape[-1], -shape[-1] - 1, 1000))
        widths = tuple((choose((0, 1, 1, 2)), choose((0, 1, 1, 5))) for _ in shape)
        mode = choose(("constant", "edge", "wrap", "reflect", "symmetric"))
        return choose(
            (
                f"{x}[{self.slices(shape)}]",
                f"{x}[{self.slices(shape)}]",
                f"{x}.reshape({self.factors(math.prod(shape))})",
                f"{x}.reshape({self.factors(math.prod(shape))})",
                f"transpose({x}, {tuple(self.random.sample(range(rank), rank))})",
                f"roll({x}, {shift})",
                f"roll({x}, {shift}, {axis})",
                f"pad({x}, {widths}, '{mode}')",
                f"tile({x}, {tuple(choose((1, 1, 2, 3)) for _ in shape)})",
                f"repeat({x}, {choose((2, 3))}, {axis})",
                f"sliding_window_view({x}, {choose((2, 3, 5))}, {axis})",
                f"{choose(('tril', 'triu'))}({x}, {shift})" if rank > 1 else f"{x}[:, None]",
            )
        )

    def expression(self, x, shape, axis):
        choose, dtype = self.random.choice, self.dtype
        along = f"{x}[{':, ' * axis}{{}}]".format
        match choose("view view view view binary binary stencil join reduce other".split()):
            case "view":
                return self.view(x, shape, axis)
            case "binary":
                y = self.other(shape)
                forms = ("{} + {}", "{} - {}", "{} * {}", "maximum({}, {})", "where({1}, {0}, 3)")
                return choose(forms).format(x, y)
            case "stencil":
                return choose(
                    (
                        f"{along(':-2')} - {along('1:-1')} + {along('2:')}",
                        f"roll({x}, 1, {axis}) - roll({x}, -1, {choose((0, -1))})",
                        f"{x} - {self.view(x, shape, axis)}.reshape({shape})",
                    )
                )
            case "join":
                parts = ", ".join(choose((x, f"{x} + 1", along("::-1"))) for _ in range(2, 5))
                return choose(
                    (
                        f"stack(({parts}), {choose((axis, -1))})",
                        f"concatenate(({x}, {self.other(shape)}), {axis})",
                        f"concatenate(({along('-1:')}, {along(':-1')} * 2), {axis})",
                    )
                )
            case "reduce":
                axes = choose((axis, axis, (0, -1), None))
                reduced = choose(("sum({}, dtype=" + dtype, "amax({}", "amin({}")).format(x)
                return choose(
                    (
                        f"{reduced}, axis={axes})",
                        f"{x} - {reduced}, axis={axes}, keepdims=True)",
                        f"argmax({x}, {axis}).astype({dtype})",
                        f"cumsum({x}, {axis}, {dtype})",
                        f"maximum.accumulate({x}, {axis})",
                    )
                )
        match choose("outer product take sort".split()):
            case "outer":
                side = math.isqrt(self.elements)
                return f"outer({x}.ravel()[:{side}], {x}.ravel()[-{side + choose((0, 1))}:])"
            case "product":
                return f"{x} @ {self.new_input((shape[-1], choose((1, 3, 8, 20))))}"
            case "take":
                return f"take({x}, {self.new_input(shape[axis], bound=shape[axis])}, {axis})"
        return f"sort({x}, {axis})"

    def statement(self, name, x, shape):
        choose, axis = self.random.choice, self.random.randrange(len(shape))
        part = f"{name}[{self.slices(shape)}]"
        along = f"{name}[{':, ' * axis}{{}}]".format
        start, trips = f"{name} = {x}.copy()\n", f"for k in range({choose((2, 3, 5, 9))}):\n"
        match choose(["value"] * 10 + "update update steps recurrence".split()):
            case "update":
                source = choose(("3", f"{part} * 2", f"{name}[{self.slices(shape)}]"))
                return f"{start}{part} = {source}"
            case "steps":
                step = choose(
                    (
                        f"{name} = {self.view(name, shape, axis)}.reshape({shape}) - {name}",
                        f"{name} = maximum(roll({name}, 1, {axis}), roll({name}, -1, -1)) - {x}",
                        f"{along('1:-1')} = {along(':-2')} - {along('2:')}; {name}[0] = {x}[-1]",
                    )
                )
                return f"{start}{trips}    {step}"
            case "recurrence" if shape[axis] < 1000:
                step = f"{along('k')} = {along('k')} - {along('k - 1')}"
                return f"{start}for k in range(1, {shape[axis]}):\n    {step}"
        return f"{name} = {self.expression(x, shape, axis)}"

    def try_statement(self):
        name, shape = f"t{len(self.statements)}", self.array(self.latest).shape
        text = self.statement(name, self.latest, shape)
        names = self.inputs | self.values
        try:
            with np.errstate(over="ignore"):
                exec(text, dict(NUMPY), names)
        except (ValueError, IndexError):
            return
        value = names[name]
        is_exact = "int" in self.dtype or np.abs(value).sum(dtype=float) < LARGEST_FLOAT
        if is_exact and 0 < value.ndim < 6 and self.elements / 100 < value.size < 4 * self.elements:
            self.statements.append(text)
            self.values[name], self.latest = value, name


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program_gives_numpys_results(seed):
    program = Program(seed)
    found = weft.evaluate(program.text, local_dict=program.inputs, global_dict={})
    described = {name: f"{each.dtype}{list(each.shape)}" for name, each in program.inputs.items()}
    for result, expected in zip(
        found if isinstance(found, tuple) else [found], program.expected, strict=True
    ):
        message = f"{described}\n{program.text}"
        np.testing.assert_array_equal(result, expected, err_msg=message, strict=True)
