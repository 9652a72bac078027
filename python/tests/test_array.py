import copy
import gc
import inspect
import pickle
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

import weft


def test_an_expression_runs_nothing_until_it_is_read_and_is_then_one_kernel(cpu):
    x = weft.asarray([3.0, 5.0])
    launches = weft.counters()["launches"]
    length = np.sqrt(x * x + weft.asarray([4.0, 12.0]) ** 2)
    assert length.plan().startswith("1 kernel")
    assert "__global__" in length.source("cuda")
    assert weft.counters()["launches"] == launches
    assert length.tolist() == [5, 13]
    assert weft.counters()["launches"] == launches + 1


@pytest.mark.parametrize(
    "make",
    [
        weft.asarray,
        weft.from_dlpack,
        lambda source: weft.asarray(memoryview(source)),
        lambda source: weft.asarray(source[::-1])[::-1],
        lambda source: weft.zeros(3) + source,
        lambda source: weft.asarray(
            weft.asarray(source, copy=False, device="interp")[:], copy=True
        ),
        lambda source: weft.jit(lambda x, y: x + y)(weft.zeros(3), source),
    ],
)
def test_an_array_does_not_change_with_the_memory_that_it_was_made_from(make):
    source = np.arange(3.0)
    array = make(source)
    source[:] = -1
    assert array.tolist() == [0, 1, 2]


@pytest.mark.parametrize("share", [weft.asarray, weft.from_dlpack])
def test_copy_false_shares_memory_for_as_long_as_it_is_needed(share, cpu):
    source = np.arange(6.0)
    alive = weakref.ref(source)
    doubled = share(source[::2], copy=False) * 2
    source[0] = 10
    del source
    assert alive() is not None
    assert doubled.tolist() == [20, 4, 8]
    assert alive() is None


@pytest.mark.parametrize(
    "call",
    [
        lambda: weft.asarray([1, 2], copy=False),
        lambda: weft.asarray(np.ones(2), weft.int8, copy=False),
        lambda: weft.asarray(np.ones(2, ">f8"), copy=False),
        lambda: weft.asarray(np.zeros(17, "u1")[1:].view("f8"), copy=False),
        lambda: weft.asarray(weft.ones(2), weft.int8, copy=False),
    ],
)
def test_copy_false_is_refused_where_a_copy_is_needed(call):
    with pytest.raises(ValueError, match="copy"):
        call()


def test_what_numpy_is_given_cannot_change_the_array(cpu):
    array = weft.arange(300_000.0)
    np.asarray(array)[0] = np.from_dlpack(array, copy=True)[1] = 7
    view = np.from_dlpack(array)
    assert not view.flags.writeable
    assert np.shares_memory(view, np.asarray(array, copy=False))
    array[2] = 7
    assert array[:3].tolist() == [0, 1, 7]
    del array
    assert view[:3].tolist() == [0, 1, 2]


def test_an_unversioned_tensor_crosses_as_a_copy(cpu):
    class Old:
        def __init__(self, array):
            self.array, self.__dlpack_device__ = array, array.__dlpack_device__

        def __dlpack__(self, stream=None):
            return self.array.__dlpack__()

    array = weft.arange(3)
    assert not np.shares_memory(np.from_dlpack(Old(array)), np.from_dlpack(array))
    assert weft.from_dlpack(Old(array)).tolist() == [0, 1, 2]


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_a_capsule_is_consumed_once_and_its_tensor_is_deleted_once(version):
    source = np.arange(3.0)
    references = sys.getrefcount(source)
    capsule = source.__dlpack__(max_version=version)
    producer = SimpleNamespace(__dlpack_device__=lambda: (1, 0), __dlpack__=lambda **_: capsule)
    shared = weft.from_dlpack(producer, copy=False)
    assert '"used_dltensor' in repr(capsule)
    with pytest.raises(BufferError, match="unused"):
        weft.from_dlpack(producer)
    assert (shared.tolist(), sys.getrefcount(source)) == ([0, 1, 2], references + 1)
    del shared
    assert sys.getrefcount(source) == references


def test_a_tensor_on_a_device_that_weft_lacks_is_copied_by_its_producer():
    def export(stream, max_version, dl_device):
        assert (stream, dl_device) == (None, (1, 0))
        return np.arange(3).__dlpack__(max_version=max_version)

    on_rocm = SimpleNamespace(__dlpack_device__=lambda: (10, 0), __dlpack__=export)
    assert weft.from_dlpack(on_rocm, device="interp").tolist() == [0, 1, 2]
    for keywords in ({}, {"device": "interp", "copy": False}):
        with pytest.raises(BufferError, match="device type 10"):
            weft.from_dlpack(on_rocm, **keywords)


def test_assignment_changes_the_object_and_no_other_array():
    x = same = weft.asarray([1, 2, 3], weft.float32)
    part, doubled = x[:2], x * 2
    x[1:] += x[:-1]
    x *= weft.ones(3, weft.float64)
    np.add(x, 1, out=x)
    assert (same.tolist(), same.dtype) == ([2, 4, 6], weft.float32)
    assert (part.tolist(), doubled.tolist()) == ([1, 2], [2, 4, 6])
    plain = np.ones(3)
    plain += x
    assert plain.tolist() == [3, 5, 7]
    assert np.add(weft.ones(1), 1, out=x).tolist() == same.tolist() == [2, 2, 2]


def test_a_ufunc_is_not_known_by_its_name_alone(monkeypatch):
    cube_root = np.cbrt
    assert cube_root(weft.asarray(8.0)).item() == 2
    monkeypatch.delattr(np, "cbrt")
    with pytest.raises(TypeError, match="NotImplemented"):
        cube_root(weft.asarray(8.0))


def test_arrays_move_between_devices():
    for device in weft.devices():
        moved = weft.arange(3, device="interp").to_device(device)
        assert moved.device == weft.ones_like(moved).device == device
        assert weft.ones_like(moved, device="interp").device == "interp"
        assert np.from_dlpack(moved + 1, device="cpu").tolist() == [1, 2, 3]
        if device.startswith("vulkan"):
            with pytest.raises(BufferError, match="Vulkan"):
                moved.__dlpack__()
        assert weft.evaluate("a * 2", {"a": np.arange(3)}, device=device).tolist() == [0, 2, 4]
        assert weft.jit(np.square, device=device)(np.arange(3)).tolist() == [0, 1, 4]


def test_arrays_act_as_python_objects():
    x = weft.asarray([[1, 2], [3, 4]], weft.bfloat16)
    for twin in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x), weft.asarray(list(x))):
        assert (twin.tolist(), twin.dtype) == ([[1, 2], [3, 4]], weft.bfloat16)
    assert repr(x[0]) == f"Array([1., 2.], dtype=bfloat16, device='{x.device}')"
    assert (len(x), 3 in x, f"{x[1, 1]:.1f}", x == "text") == (2, True, "4.0", False)
    assert "abc"[weft.asarray(1)] == "b"
    assert weft.zeros(weft.asarray(2))[: np.int8(1)].shape == (1,)
    assert len(weft.unstack(weft.zeros(100))) == len(weft.broadcast_arrays(*[x] * 100)) == 100
    assert weft.result_type(1.5, *[weft.int8] * 9, weft.float32) == weft.float32
    assert (weft.ones(1) * 10**30).item() == 1e30
    assert not weft.eye(2, k=-(10**30)).any()
    assert "keepdims" in inspect.signature(weft.sum).parameters


@pytest.mark.parametrize(
    ("statement", "exception", "message"),
    [
        ("x + weft.ones(4)", ValueError, "do not broadcast"),
        ("x.sum(axis=2)", np.exceptions.AxisError, "sum: axis 2"),
        ("x.sum(axes=0)", TypeError, "sum has no parameter 'axes'"),
        ("weft.sin()", TypeError, "sin needs its argument 'x'"),
        ("weft.sin(x, x)", TypeError, "at most 1 positional"),
        ("weft.sin('x')", TypeError, "not a string"),
        ("weft.sin({})", TypeError, "not dict"),
        ("x & x", TypeError, "float64"),
        ("x + 'text'", TypeError, "unsupported operand"),
        ("x[2]", IndexError, "2"),
        ("x[0, 0, 0] = 1", IndexError, "rank|ind"),
        ("x[0.5]", IndexError, "must be an integer"),
        ("x[0] = weft.ones(4)", ValueError, "broadcast"),
        ("del x[0]", TypeError, "cannot be deleted"),
        ("x += 1j", TypeError, "cannot be stored"),
        ("x += weft.ones((5, 2, 3))", ValueError, "broadcast"),
        ("x @= weft.ones((3, 1))", ValueError, "shape"),
        ("np.add(x, 1, out=weft.ones(3))", ValueError, "broadcast"),
        ("bool(x)", ValueError, "any or all"),
        ("float(x)", TypeError, "rank 0"),
        ("weft.zeros(2, dtype='U3')", TypeError, "no type"),
        ("weft.zeros(2, device='abacus')", ValueError, "unknown device"),
        ("weft.zeros((1,) * 17)", OverflowError, "16"),
        ("weft.asarray(np.zeros((1,) * 17))", OverflowError, "16"),
        ("weft.asarray(np.ma.masked_array([1], [True]))", TypeError, "mask"),
        ("weft.compute(weft.zeros(2**50, device='interp'))", MemoryError, "bytes|memory"),
        ("loop = []; loop.append(loop); x + loop", OverflowError, "nested"),
        ("weft.Array()", TypeError, "cannot create"),
        ("weft.set_options(colour=1)", TypeError, "no option"),
    ],
)
def test_bad_input_raises_the_usual_exception_and_leaks_nothing(statement, exception, message):
    gc.collect()
    x = weft.ones((2, 3))
    handles = weft.counters()["handles"]
    with pytest.raises(exception, match=message):
        exec(statement, {"x": x, "weft": weft, "np": np})
    gc.collect()
    assert weft.counters()["handles"] == handles
    assert x.tolist() == [[1, 1, 1]] * 2


def test_numpy_may_pass_no_dtype_to_a_reduction_that_takes_none():
    x = weft.asarray([3.0, -1.0, 4.0])
    assert float(np.ptp(x)) == 5
    with pytest.raises(TypeError, match="no parameter 'dtype'"):
        np.maximum.reduce(x, dtype="float32")
