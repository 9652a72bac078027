"""Hypothesis holds the namespace to NumPy. It is the binding that is under test, so most cases run
on the interpreter, which compiles nothing. The last runs on the default device."""

import itertools
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as nps

import weft

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

FLOATS = st.sampled_from(["float32", "float64"])
REALS = FLOATS | st.sampled_from(["int8", "int32", "int64", "uint8", "uint64"])
TYPES = REALS | st.sampled_from(["bool", "float16", "complex64", "complex128"])
SHAPES = nps.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4)
FULL_SHAPES = nps.array_shapes(min_dims=1, max_dims=3, max_side=4)


def arrays(types=REALS, shapes=SHAPES):
    """Quarters and small integers, so that sums are exact in any order."""

    def draw(dtype, shape):
        kind = np.dtype(dtype).kind
        whole = nps.arrays("int64", shape, elements=st.integers(0 if kind in "bu" else -9, 9))
        scale = {"f": 0.25, "c": 0.25 - 0.5j}.get(kind, 1)
        return whole.map(lambda values: np.asarray(values * scale).astype(dtype))

    return st.tuples(types, shapes).flatmap(lambda pair: draw(*pair))


def lazy(array):
    return weft.asarray(array, device="interp")


def assert_matches(result, expected, rtol=1e-5):
    assert isinstance(result, weft.Array)
    assert (result.dtype, result.shape) == (expected.dtype, expected.shape)
    np.testing.assert_allclose(np.asarray(result), expected, rtol=rtol, atol=rtol / 10)


@given(nps.arrays(nps.scalar_dtypes().filter(lambda each: each.kind in "biufc"), SHAPES), st.data())
def test_any_layout_and_byte_order_arrives_unchanged(array, data):
    if array.dtype.name in ("float128", "complex256"):
        with pytest.raises(TypeError, match="no type"):
            lazy(array)
        return
    view = np.asarray(array[data.draw(nps.basic_indices(array.shape))]).T
    np.testing.assert_array_equal(np.asarray(lazy(view)), view)
    np.testing.assert_array_equal(weft.evaluate("view", device="interp"), view)


@pytest.mark.parametrize(
    "name", "abs negative sign square floor ceil sqrt exp log1p sin arctan tanh isfinite".split()
)
@given(arrays(FLOATS))
def test_numpys_own_functions_dispatch(name, array):
    assert_matches(getattr(np, name)(lazy(array)), getattr(np, name)(array))


@pytest.mark.parametrize("name", "add sub mul truediv floordiv mod lt le eq ne gt ge".split())
@given(nps.mutually_broadcastable_shapes(num_shapes=2, max_side=3), st.data())
def test_operators_promote_and_broadcast(name, shapes, data):
    apply = getattr(operator, name)
    first, second = (data.draw(arrays(REALS, st.just(shape))) for shape in shapes.input_shapes)
    assert_matches(apply(lazy(first), lazy(second)), apply(first, second))
    assert_matches(apply(first, lazy(second)), apply(first, second))
    for number in (3, 2.5, np.float32(2), np.int64(3)):
        assert_matches(apply(lazy(first), number), apply(first, number))
        assert_matches(apply(number, lazy(first)), apply(number, first))


@pytest.mark.parametrize("name", "sum mean var std min max any all".split())
@given(arrays(REALS, FULL_SHAPES), st.booleans(), st.data())
def test_reductions_take_numpys_arguments(name, array, keepdims, data):
    axes = data.draw(st.none() | nps.valid_tuple_axes(array.ndim))
    expected = getattr(np, name)(array, axes, keepdims=keepdims)
    assert_matches(getattr(np, name)(lazy(array), axes, keepdims=keepdims), expected)
    assert_matches(getattr(lazy(array), name)(axis=axes, keepdims=keepdims), expected)


@given(arrays(TYPES, FULL_SHAPES), st.data())
def test_items_are_read_and_assigned(array, data):
    index = data.draw(
        nps.basic_indices(array.shape, allow_newaxis=True)
        | nps.integer_array_indices(array.shape)
        | nps.arrays(bool, array.shape)
    )
    held = lazy(array)
    before = held[index]
    assert_matches(before, array[index])
    changed = array.copy()
    changed[index] = held[index] = True
    assert_matches(held, changed)
    assert_matches(before, array[index])


@pytest.mark.parametrize(
    "expression",
    [
        "xp.concatenate([a, a[::-1] * 2], axis=np.int64(1))",
        "xp.stack((a, a), axis=-1).transpose(2, 0, 1).reshape(2, -1)",
        "xp.where(a > 0, a, 1).T @ a",
        "xp.einsum('ij,kj->ik', a, a)",
        "xp.sort(a, axis=0) + xp.cumsum(a, 1) + xp.roll(a, 1, 0) + xp.clip(a, -1, None)",
        "xp.pad(a, ((1, 0), (0, 2)), 'edge')",
        "xp.fft.irfft(xp.fft.rfft(a, norm='ortho'), a.shape[1] + 1)",
        "xp.linalg.solve(a @ a.T + np.eye(len(a)), a)",
        "xp.linalg.svd(a).S",
        "xp.sort(abs(xp.linalg.eig(a @ a.T).eigenvalues))",
        "xp.linalg.norm(a, 1, axis=0)",
        "xp.unique_counts(a).counts",
        "xp.zeros_like(a, dtype=int) + a.argmax()",
        "np.add.reduce(a) + np.maximum.accumulate(a)",
        "np.average(a, axis=0)",
        "xp.stack(divmod(a, 2) + divmod(2, abs(a) + 1))",
        "xp.histogram(a, np.int64(4), (-4, 4), density=np.False_)[0]",
        "xp.unique(a, return_counts=np.True_)[1]",
        "xp.linalg.cholesky(a @ a.T + np.eye(len(a)), upper=np.True_)",
    ],
)
@given(arrays(st.just("float64"), nps.array_shapes(min_dims=2, max_dims=2, max_side=4)))
def test_both_namespaces_give_numpys_answer(expression, array):
    expected = eval(expression, {"xp": np, "np": np, "a": array})
    for namespace in (weft, np):
        result = eval(expression, {"xp": namespace, "np": np, "a": lazy(array)})
        assert_matches(weft.asarray(result), expected)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
@pytest.mark.parametrize(
    "name", "exp log sqrt sin cos sinh cosh asin acos atan asinh atanh".split()
)
def test_complex_infinities_and_nan_are_numpys(name, dtype):
    parts = [0.0, -0.0, 0.5, -30.0, np.inf, -np.inf, np.nan]
    values = np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    result, expected = np.asarray(getattr(weft, name)(lazy(values))), getattr(np, name)(values)
    # Beside NaN, C leaves a part's sign open.
    either = np.isnan(expected)
    for part in (np.real, np.imag):
        pair = (np.where(either, abs(part(each)), part(each)) for each in (result, expected))
        np.testing.assert_allclose(*pair, rtol=1e-5)


FORMULAS = st.recursive(
    st.sampled_from(["a", "b", "k", "2"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
        | st.builds("np.where(a > {}, {}, b)".format, inner, inner)
        | st.builds("np.maximum({}, b)".format, inner)
    ),
    max_leaves=6,
)


@given(FORMULAS, st.integers(-3, 3), arrays(FLOATS, st.just((3, 5))), arrays(REALS, st.just((5,))))
def test_evaluate_jit_and_lazy_arrays_agree(formula, k, a, b):
    formula, b = f"a + {formula}", b.astype(np.result_type(b, np.int64))
    function = eval(f"lambda a, b, k: {formula}")
    expected = function(a, b, k)
    np.testing.assert_array_equal(weft.evaluate(formula), expected, strict=True)
    np.testing.assert_array_equal(weft.jit(function)(a, b, k), expected, strict=True)
    assert_matches(function(weft.asarray(a), weft.asarray(b), k), expected, rtol=0)
