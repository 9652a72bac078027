"""Runs other libraries, unmodified, on Weft's arrays. CI does not install them, so run it by hand:

    pip install . pytest scipy scikit-learn torch && pytest python/tests/peers.py

The CUDA tests also need a GPU, and one of them CuPy.
"""

import os

os.environ["SCIPY_ARRAY_API"] = "1"

import numpy as np
import pytest

import weft

DATA = np.random.default_rng(1).normal(size=(60, 7))
TARGET = DATA @ np.arange(7.0) + np.random.default_rng(2).normal(size=60)


def assert_lazy_and_close(result, expected):
    assert isinstance(result, weft.Array)
    assert result.shape == np.shape(expected)
    np.testing.assert_allclose(np.asarray(result), expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(
    ("module", "name", "keywords"),
    [
        ("stats", "zscore", {}),
        ("stats", "zscore", {"axis": 1, "ddof": 1}),
        ("stats", "skew", {}),
        ("stats", "variation", {}),
        ("special", "logsumexp", {}),
        ("special", "logsumexp", {"axis": 1, "keepdims": True}),
        ("special", "softmax", {"axis": 0}),
        ("fft", "fft", {}),
        ("fft", "rfft", {"axis": 0, "norm": "ortho"}),
        ("fft", "irfft", {}),
        ("fft", "fftn", {}),
        ("fft", "dct", {}),
        ("fft", "fftshift", {}),
    ],
)
def test_scipy_agrees_with_itself_on_numpy(module, name, keywords):
    function = getattr(pytest.importorskip(f"scipy.{module}"), name)
    assert_lazy_and_close(function(weft.asarray(DATA), **keywords), function(DATA, **keywords))


@pytest.fixture
def sklearn():
    module = pytest.importorskip("sklearn")
    with module.config_context(array_api_dispatch=True):
        yield module


@pytest.mark.parametrize("solver", ["full", "covariance_eigh", "randomized"])
def test_scikit_learn_finds_principal_components(sklearn, solver):
    from sklearn.decomposition import PCA

    lazy, plain = (
        PCA(3, svd_solver=solver, power_iteration_normalizer="QR", random_state=0).fit(data)
        for data in (weft.asarray(DATA), DATA)
    )
    assert_lazy_and_close(lazy.components_, plain.components_)
    assert_lazy_and_close(lazy.explained_variance_, plain.explained_variance_)
    assert_lazy_and_close(lazy.transform(weft.asarray(DATA)), plain.transform(DATA))


def test_scikit_learn_fits_a_ridge_regression(sklearn):
    from sklearn.linear_model import Ridge

    data, target = weft.asarray(DATA), weft.asarray(TARGET)
    lazy, plain = Ridge(solver="svd").fit(data, target), Ridge(solver="svd").fit(DATA, TARGET)
    assert_lazy_and_close(lazy.coef_, plain.coef_)
    assert_lazy_and_close(lazy.predict(data), plain.predict(DATA))
    assert lazy.score(data, target) == pytest.approx(plain.score(DATA, TARGET))


def require_cuda():
    if "cuda:0" not in weft.devices():
        pytest.skip("there is no CUDA device")


@pytest.mark.parametrize("device", ["cpu", "cuda:0"])
@pytest.mark.parametrize("dtype", ["bool", "int32", "bfloat16", "float32", "complex64"])
def test_tensors_cross_to_and_from_pytorch(device, dtype):
    torch = pytest.importorskip("torch")
    if device != "cpu":
        require_cuda()
    tensor = torch.arange(12, device=device).reshape(3, 4).to(getattr(torch, dtype))
    before = tensor.T[1:].clone()
    copied = weft.from_dlpack(tensor.T[1:])
    shared = weft.from_dlpack(tensor, copy=False)
    assert (copied.device, copied.dtype) == (device, getattr(weft, dtype))
    first, second = torch.from_dlpack(copied), torch.from_dlpack(copied)
    assert first.data_ptr() == second.data_ptr()
    tensor.zero_()
    if device != "cpu":
        torch.cuda.synchronize()
    assert not shared.any()
    assert torch.equal(torch.from_dlpack(copied), before)
    assert torch.equal(torch.from_dlpack(copied * copied), before * before)
    assert weft.asarray(before).tolist() == before.tolist()


def test_an_import_waits_for_the_stream_that_is_writing_the_tensor():
    require_cuda()
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.zeros(1 << 26, device="cuda:0")
        weft.from_dlpack(tensor)  # compiling the copy later would give the stream time to finish
        for _ in range(200):
            tensor += 1
        copied = weft.from_dlpack(tensor)
    assert (float(copied.min()), float(copied.max())) == (200, 200)


def test_numpys_memory_is_shared_though_the_default_device_is_a_gpu():
    require_cuda()
    assert weft.asarray(DATA, copy=False).device == "cpu"


def test_arrays_cross_to_and_from_cupy():
    require_cuda()
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        source = cupy.arange(1 << 24, dtype="float32") % 7
        copied = weft.from_dlpack(source[::2])
        expected = source[::2] * 2
        source.fill(0)
        assert copied.device == "cuda:0"
        assert cupy.array_equal(cupy.from_dlpack(copied * 2), expected)
        assert np.array_equal(np.from_dlpack(copied * 2, device="cpu"), expected.get())
