import sys
import tracemalloc

import numpy as np
import pytest
from numpy import float32

import weft

offset = 100


def test_names_come_from_keywords_then_locals_then_globals():
    a = np.arange(3)
    assert weft.evaluate("a + offset").tolist() == (a + 100).tolist()
    assert weft.evaluate("a + offset", {"a": [1, 2]}).tolist() == [101, 102]
    assert weft.evaluate("a + offset", global_dict={"offset": 1}).tolist() == [1, 2, 3]
    assert weft.evaluate("a + offset", a=1, offset=2) == 3
    assert weft.evaluate("astype(a, float32) * pi", pi=3).dtype == float32


@pytest.mark.parametrize("name", ["pi", "inf", "nan"])
@pytest.mark.parametrize("value", [[1, 2], (1, 2), range(1, 3), np.array([1, 2])])
def test_any_data_hides_a_constant_of_the_same_name(name, value):
    assert weft.evaluate(f"2 * {name}", {name: value}).tolist() == [2, 4]


def test_a_formula_may_have_statements_loops_and_several_results():
    formula = "for i in range(n):\n    a = a * 2\na, sum(a)"
    doubled, total = weft.evaluate(formula, a=weft.ones(2), n=3)
    assert (type(doubled), doubled.tolist(), total) == (np.ndarray, [8, 8], 16)


def test_strided_memory_is_read_with_no_copy(cpu):
    view = np.arange(4e6).reshape(2000, 2000)[::-2, 1::3].T
    references, held = sys.getrefcount(view), weft.counters()["live_bytes"]
    weft.set_options(memory_limit=held + (1 << 20))
    tracemalloc.start()
    try:
        total = weft.evaluate("sum(view)", {"view": view})
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()
        weft.set_options(memory_limit=0)
    assert total == view.sum()
    assert sys.getrefcount(view) == references


def test_a_large_result_is_the_callers_own_and_returns_to_the_pool(cpu):
    a, held = np.arange(1e6), weft.counters()["live_bytes"]
    first, second = weft.evaluate("a"), weft.evaluate("a")
    first += 1
    assert (a[0], first[0], second[0]) == (0, 1, 0)
    del first, second
    assert weft.counters()["live_bytes"] == held


@pytest.mark.parametrize(
    "choose",
    [
        lambda a: np.empty(1000),
        lambda a: np.empty(1000, "float32"),
        lambda a: np.empty(2000)[::2],
        lambda a: a,
        lambda a: a.base[1:],
    ],
)
def test_out_may_have_any_layout_and_overlap_an_argument(choose):
    a = np.arange(1001.0)[:-1]
    expected, out = a[::-1] + 2 * a, choose(a)
    assert weft.evaluate("a[::-1] + 2 * a", out=out) is out
    assert np.array_equal(out, expected)


@pytest.mark.parametrize(
    ("formula", "keywords", "exception", "message"),
    [
        ("a +", {}, SyntaxError, "line 1"),
        ("a + missing", {}, NameError, "unknown name 'missing'"),
        ("sqtr(a)", {}, NameError, "did you mean 'sqrt'"),
        ("a + b", {"b": np.ones(2)}, ValueError, "do not broadcast"),
        ("a + b", {"b": "text"}, TypeError, "not str"),
        ("a + b", {"b": None}, TypeError, r"b \(NoneType\)"),
        ("a", {"devcie": "cuda"}, TypeError, "'devcie' is neither"),
        ("a", {"casting": "bogus"}, ValueError, "not 'bogus'"),
        ("a", {"out": [0, 0, 0]}, TypeError, "out must be one of NumPy's arrays, not list"),
        ("a\0", {}, ValueError, "null"),
        ("bfloat16(a)", {}, TypeError, "NumPy has no bfloat16"),
        ("a", {"out": np.empty(3, int)}, TypeError, "cast"),
        ("a", {"out": np.empty(4)}, ValueError, "broadcast"),
        ("a", {"out": np.broadcast_to(np.empty(3), 3)}, ValueError, "read-only"),
        ("a, a", {"out": np.empty(3)}, ValueError, "2 results"),
    ],
)
def test_bad_input_raises_the_usual_exception(formula, keywords, exception, message):
    with pytest.raises(exception, match=message):
        weft.evaluate(formula, {"a": np.ones(3)}, **keywords)


def test_numexprs_own_settings_are_taken_and_change_nothing():
    assert weft.evaluate("a / 2", a=np.array(3), optimization="moderate", truediv="auto") == 1.5
