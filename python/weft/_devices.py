"""Devices, which are names such as "cpu" and "cuda:0", and their options."""

import os
import warnings
from functools import cache

from . import _core

# The values of wf_option and wf_counter.
_OPTIONS = {
    "threads": 0,
    "fusion": 1,
    "fast_math": 2,
    "memory_limit": 3,
    "max_trips": 6,
    "portable_math": 7,
}
_COUNTERS = {"launches": 0, "compiles": 1, "peak_bytes": 2, "handles": 3, "live_bytes": 4}

_chosen: str | None = None


@cache
def _best_device() -> str:
    device = _core.best_device()
    if device == "interp" and not os.environ.get("WEFT_DEVICE"):
        try:
            return _core.open_device("cpu")
        except RuntimeError as reason:
            message = f"Weft is using its slow interpreter: {reason}"
            warnings.warn(message, RuntimeWarning, stacklevel=3)
    return _core.open_device(device)


@cache
def _best_host_device() -> str:
    if not os.environ.get("WEFT_DEVICE"):
        try:
            return _core.open_device("cpu")
        except RuntimeError:
            pass
    return _best_device()


def default_device() -> str:
    """Where new arrays go: the device that was set, else WEFT_DEVICE, else the best present."""
    return _chosen or _best_device()


def host_device() -> str:
    """Where work on NumPy's arrays runs. Unless a device was asked for, that is where they lie."""
    return _chosen or _best_host_device()


def host_memory_device(wanted: str | None = None) -> str:
    """A device whose memory is the host's, which is the wanted one if that will do."""
    if wanted in ("cpu", "interp"):
        return wanted
    return "cpu" if host_device() == "cpu" else "interp"


def set_default_device(device: str | None) -> None:
    """Sets the default device for the whole process. None undoes it."""
    global _chosen
    _chosen = device and _core.open_device(device)
    _core.expire_traces()


def devices() -> tuple[str, ...]:
    """Every device that is present. Asking loads each back end's libraries."""
    return tuple(
        name if name in ("cpu", "interp") else f"{name}:{number}"
        for name, count in _core.backends().items()
        for number in range(count)
    )


def set_options(device: str | None = None, **options: int) -> None:
    """Sets a device's `threads`, `fusion`, `fast_math`, `portable_math`, `memory_limit` or
    `max_trips`."""
    for name, value in options.items():
        if name not in _OPTIONS:
            raise TypeError(f"there is no option '{name}'; there are {', '.join(_OPTIONS)}")
        _core.set_option(device, _OPTIONS[name], value)
        _core.expire_traces()


def counters(device: str | None = None) -> dict[str, int]:
    """A device's `launches`, `compiles`, `peak_bytes`, `handles` and `live_bytes`."""
    return {name: _core.count(device, counter) for name, counter in _COUNTERS.items()}
