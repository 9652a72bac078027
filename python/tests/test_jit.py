import enum
import gc

import numpy as np
import pytest

import weft

X = np.linspace(0.5, 2, 6).reshape(2, 3)


def counted(function):
    """The jit of a function, and a list that grows each time that it is traced."""
    traces = []

    def body(*arguments, **keywords):
        traces.append(None)
        return function(*arguments, **keywords)

    return weft.jit(body), traces


def test_it_traces_once_for_each_type_and_shape_and_numbers_stay_arguments():
    scale, traces = counted(lambda x, gain: x * (gain / 2))
    for gain in (1.0, 2.5, -3.0):
        for x in (
            X,
            X[:, ::-1],
            np.asfortranarray(X),
            X.astype("float32"),
            *(X[0, :n] for n in range(4)),
        ):
            np.testing.assert_array_equal(scale(x, gain), x * (gain / 2), strict=True)
    assert len(traces) == 6


@pytest.mark.parametrize("numbers", [(1, -2), (1j, 2 - 1j), (2**63, 2**64 - 1)])
def test_each_kind_of_number_is_weak_and_stays_an_argument(numbers):
    add, traces = counted(lambda x, number: x + number)
    x = X.astype("float32")
    for number in numbers:
        np.testing.assert_array_equal(add(x, number), x + number, strict=True)
    assert len(traces) == 1


def test_a_number_whose_value_is_needed_is_traced_for_each_value():
    def function(x, count, sign):
        for _ in range(count):
            x = x * 2
        return x if sign > 0 else -x, np.tile(x, count)

    compiled, traces = counted(function)
    for count, sign in [(1, 1.0), (2, 1.0), (2, 5.0), (2, -1.0), (1, 3.0)]:
        for x in (X, weft.asarray(X)):
            for result, expected in zip(
                compiled(x, count, sign), function(X, count, sign), strict=True
            ):
                np.testing.assert_array_equal(np.asarray(result), expected)
    assert len(traces) == 6


class Mode(enum.IntEnum):
    PLAIN = 1
    NEGATED = 2


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("x + n", (True, False)),
        ("x if n is True else -x", (True, False, 1)),
        ("x * -n", (True, False)),
        ("x if n is Mode.PLAIN else -x", (1, Mode.PLAIN, Mode.NEGATED)),
        ("x if isinstance(n, int) else -x", (1, 1.0, True)),
        ("x if isinstance(n / 2, float) and np.isscalar(n) else -x", (1, 1.0)),
        ("x if isinstance(np.abs(n), np.integer) else -x", (1, 1.0)),
        ("x * {1: 5, 2: 6}[n]", (1, 2)),
        ("x * round(n) + round(n, 1)", (1.25, 3.75)),
        ("x * len(f'{n}' + str(n))", (1, 200)),
        ("x * divmod(n, 4)[1]", (5, 6)),
        ("x * np.sqrt(n)", (4, 9.0)),
        ("x * np.clip(n, 0, 3), np.square(n)", (2, 5)),
        ("x * np.power(2, n)", (2, 5)),
        ("x.astype('uint8') * np.maximum(n, 1)", (0, 200)),
        ("x if np.abs(n) > 2 else -x", (1, -3)),
        ("x[np.abs(n), : np.abs(n) + 1] + weft.asarray(np.abs(n))", (0, -1)),
        ("np.roll(x, np.ceil(n).astype(int)) * np.ndim(n)", (0.5, 1.5)),
    ],
)
def test_a_number_acts_as_it_does_in_the_plain_function(expression, values):
    function = eval(f"lambda x, n: ({expression},)")
    compiled, x = weft.jit(function, device="interp"), X.astype("float32")
    for n in values * 2:
        for given in (x, weft.asarray(x, device="interp")):
            for result, expected in zip(compiled(given, n), function(x, n), strict=True):
                np.testing.assert_array_equal(np.asarray(result), np.asarray(expected), strict=True)


def test_numpys_functions_of_a_number_leave_it_an_argument():
    scale, traces = counted(lambda x, n: x * np.sqrt(n))
    assert [scale(np.ones(1), n).item() for n in (4.0, 9.0)] == [2, 3]
    assert len(traces) == 1


def test_a_call_follows_the_default_device_and_the_options(cpu):
    function = weft.jit(lambda x: np.sin(x) + 1)

    def count_launches_on_cpu():
        before = weft.counters("cpu")["launches"]
        np.testing.assert_allclose(function(X), np.sin(X) + 1)
        return weft.counters("cpu")["launches"] - before

    assert count_launches_on_cpu() == 1
    weft.set_options(fusion=0)
    try:
        assert count_launches_on_cpu() == 2
    finally:
        weft.set_options(fusion=1)
    assert count_launches_on_cpu() == 1
    weft.set_default_device("interp")
    assert count_launches_on_cpu() == 0


def test_an_index_stays_an_argument_and_is_checked():
    row, traces = counted(lambda x, at: x[at])
    assert [row(X, at).tolist() for at in (0, 1)] == X.tolist()
    assert len(traces) == 1
    with pytest.raises(IndexError):
        row(X, 2)


def test_arguments_and_results_may_be_nested_named_and_constant():
    @weft.jit
    def function(layer, x, *, mode="plain"):
        y = x @ layer["weights"] + layer["biases"][0]
        return {"y": np.maximum(y, 3) if mode == "clipped" else y, "rest": [None, 2]}

    layer = {"weights": X.T, "biases": (0.5,)}
    np.testing.assert_allclose(function(layer, X)["y"], X @ X.T + 0.5)
    result = function(layer, x=X, mode="clipped")
    np.testing.assert_allclose(result["y"], np.maximum(X @ X.T + 0.5, 3))
    assert result["rest"] == [None, 2]


def test_lazy_arguments_give_lazy_results_that_fuse(cpu):
    inner = weft.jit(np.sin)
    result = weft.jit(lambda x: inner(x) + weft.ones(3))(weft.asarray(X)) * 2
    assert result.plan().startswith("1 kernel")
    np.testing.assert_allclose(np.asarray(result), (np.sin(X) + 1) * 2)


def test_a_large_strided_argument_and_a_captured_array_are_read_rightly(cpu):
    source, view = np.ones(100), np.arange(20_000.0).reshape(100, 200)[::-1, ::2]
    captured = weft.asarray(source, copy=False)
    function = weft.jit(lambda x, k: (x * captured).copy() + k)
    assert np.array_equal(function(view, 1), view + 1)
    source[:] = 0
    assert np.array_equal(function(view, 2), view + 2)


def test_assigning_to_an_argument_leaves_the_callers_alone():
    @weft.jit
    def clear(x):
        x[0] = 0
        return x

    x = X.copy()
    assert clear(x)[0].tolist() == [0, 0, 0]
    assert np.array_equal(x, X)


def test_source_and_plan_show_the_kernels(cpu):
    @weft.jit
    def squash(signal, gain):
        return np.tanh(gain * signal)

    assert "signal: float64 (3,), gain: float64 number\n1 kernel" in squash.plan(X[0], 2.0)
    squash(X, 2.0)
    assert "(2, 3)" in squash.plan()
    assert "define " in squash.source()
    assert "__global__" in squash.source(language="cuda")


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return X


def test_gradients_match_their_closed_forms():
    def loss(w, scale):
        return scale * np.sum(np.sin(w) ** 2)

    np.testing.assert_allclose(weft.grad(weft.jit(loss))(X, 3.0), 3 * np.sin(2 * X))
    by_w, by_scale = weft.grad(loss, (0, 1))(weft.asarray(X), 3.0)
    np.testing.assert_allclose(np.asarray(by_w), 3 * np.sin(2 * X))
    assert float(by_scale) == pytest.approx(loss(X, 1))
    assert weft.grad(weft.grad(lambda x: x**3))(2.0) == 12
    assert [weft.grad(lambda x, k: k * x if k else 0.0)(2.0, k) for k in (3, 0)] == [3, 0]
    many = weft.grad(lambda nest: sum(k * x for k, x in enumerate(nest["xs"])))({"xs": [1.0] * 40})
    assert many == {"xs": list(range(40))}


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (
            lambda: weft.jit(lambda x: x if x.sum() > 0 else -x)(X),
            ValueError,
            "Choose with `where`",
        ),
        (lambda: weft.jit(lambda x: x[x > 1])(X), IndexError, "placeholder has no data"),
        (lambda: weft.jit(lambda x: x[x > 1])(X), IndexError, "not `if` or a mask"),
        (lambda: weft.jit(lambda x: np.array([x[0], x[1]]))(X), ValueError, "A jit function's"),
        (lambda: weft.jit(lambda x: x).plan(), TypeError, "Before its first call"),
        (lambda: weft.jit(lambda x: 1 / 0)(X), ZeroDivisionError, "zero"),
        (lambda: weft.jit(lambda x: None)(X), TypeError, "must return"),
        (lambda: weft.jit(lambda x: [x] * 300)(X), OverflowError, "256 results"),
        (lambda: weft.jit(lambda *xs: xs[0])(*[X] * 300), OverflowError, "256 arguments"),
        (lambda: weft.jit(lambda x, y: x)(X, set()), TypeError, "hashable"),
        (lambda: weft.jit(weft.add)(X, Tensor()), TypeError, "cannot take or give a Tensor"),
        (lambda: weft.grad(np.sin)(X), ValueError, "element"),
        (lambda: weft.grad(np.sum)(np.arange(3)), TypeError, "float"),
        (lambda: weft.grad(np.sum, 1)(X), TypeError, "argnums"),
    ],
)
def test_bad_input_raises_the_usual_exception_and_leaks_nothing(call, exception, message, cpu):
    gc.collect()
    handles = weft.counters()["handles"]
    with pytest.raises(exception, match=message):
        call()
    gc.collect()
    assert weft.counters()["handles"] == handles


def test_the_decorator_takes_a_device():
    @weft.jit(device="interp")
    def twice(x):
        return 2 * x

    before = weft.counters("cpu")["launches"]
    assert np.array_equal(twice(X), 2 * X)
    assert weft.counters("cpu")["launches"] == before
