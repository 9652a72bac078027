"""Threads, signals, fork, exit and long runs."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import weft

# A billion trips of several launches each, which would take hours.
ENDLESS = "for i in range(10**9):\n    a = roll(a, 1) / sum(a)\na"


@pytest.mark.parametrize("device", ["cpu", "interp"])
def test_another_thread_runs_during_a_long_loop_and_its_ctrl_c_stops_it(device, cpu):
    launches = weft.counters(device)["launches"]

    def press():
        while weft.counters(device)["launches"] < launches + 100:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    # A background job starts with the signal ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=press)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        weft.evaluate(ENDLESS, a=np.ones(1000), device=device)
    thread.join()
    signal.signal(signal.SIGINT, previous)
    assert weft.evaluate("sum(a)", a=np.ones(1000), device=device) == 1000


def test_threads_share_arrays_and_functions():
    shared, changing = weft.arange(1000.0) * 2, weft.zeros(8)
    scale = weft.jit(lambda x, k: (x * k).sum())

    def work(k):
        for _ in range(100):
            changing[k] = k
            assert float(changing[k]) == k
            assert float((shared + k)[1]) == 2 + k
            assert scale(np.ones(50), float(k)) == 50 * k
            assert weft.evaluate("sum(a) + k", a=np.ones(50), k=k) == 50 + k

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


def test_an_assignment_is_kept_though_another_thread_assigned_while_it_was_built():
    x = weft.zeros(3)
    other = threading.Thread(target=x.__setitem__, args=(0, 1))

    class Interleaved:
        def __array__(self, dtype=None, copy=None):
            if other.ident is None:
                other.start()
                other.join()
            return np.array(2.0)

    x[1] = Interleaved()
    assert x.tolist() == [1, 2, 0]


def test_a_child_can_work_though_another_thread_was_busy_at_the_fork(run_program, cpu):
    run_program("""
        import os, threading
        weft.set_default_device("cpu")
        x = weft.arange(1_000_000)
        def work():
            for k in range(10**9):
                (x[k % 9 :: k % 7 + 1] * k).sum().item()
        threading.Thread(target=work, daemon=True).start()
        for _ in range(20):
            if (child := os.fork()) == 0:
                os._exit(x.sum().item() != 499999500000)
            assert os.waitpid(child, 0)[1] == 0
    """)


def test_a_program_may_exit_with_live_arrays_and_a_running_kernel(run_program):
    done = run_program(f"""
        import threading, time
        shared = weft.asarray(np.ones(9), copy=False, device="interp") + 1
        lent, capsule = np.from_dlpack(shared), shared.__dlpack__()
        function = weft.jit(np.sin)
        result = function(np.ones(1 << 20))
        launches = weft.counters()["launches"]
        work = lambda: weft.evaluate({ENDLESS!r}, a=np.ones(1000), device=weft.default_device())
        threading.Thread(target=work, daemon=True).start()
        while weft.counters()["launches"] < launches + 100:
            time.sleep(0.001)
    """)
    assert done.stderr == ""


def test_a_loop_that_rebinds_an_array_runs_in_constant_memory(cpu):
    held, most = weft.counters()["live_bytes"], 0
    total, step = weft.zeros(1 << 18), np.ones(1 << 18)
    for _ in range(300):
        total = total + step
        most = max(most, weft.counters()["live_bytes"] - held)
    assert float(total[-1]) == 300
    assert most < 50 * step.nbytes


def test_a_loop_that_reads_at_each_trip_does_not_redo_its_history(cpu):
    x = weft.zeros(100)
    for trip in range(1, 201):
        x = x + 1
        assert float(x.sum()) == 100 * trip
        if trip == 10:
            before = weft.counters()
    after = weft.counters()
    assert (after["compiles"], after["handles"]) == (before["compiles"], before["handles"])
    assert "+ scalar" not in x.plan()


def test_the_interpreter_warns_once_and_says_what_to_install(run_program):
    environment = {name: value for name, value in os.environ.items() if name != "WEFT_DEVICE"}
    environment |= {
        f"WEFT_{name}_LIBRARY": "/absent.so" for name in ("LLVM", "CUDA", "OPENCL", "VULKAN")
    }
    done = run_program(
        """
        import warnings
        warnings.simplefilter("always")
        print(weft.evaluate("a + 1", a=np.ones(1)), weft.ones(1).device, weft.ones(1) + 1)
        """,
        environment,
    )
    assert done.stdout == "[2.] interp [2.]\n"
    assert done.stderr.count("slow interpreter") == 1
    assert "install" in done.stderr
