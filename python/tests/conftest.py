import subprocess
import sys
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import weft

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=20,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def cpu():
    if "cpu" not in weft.devices():
        pytest.skip("there is no cpu device; install LLVM 15 or later")
    weft.set_default_device("cpu")
    yield
    weft.set_default_device(None)


@pytest.fixture
def run_program():
    """Runs a program in a process of its own, requires it to succeed, and gives what it printed."""

    def run(source, environment=None):
        command = [sys.executable, "-c", "import numpy as np, weft\n" + textwrap.dedent(source)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)
        assert done.returncode == 0, done.stderr
        return done

    return run
