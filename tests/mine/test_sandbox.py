"""A call that hangs, floods memory or kills its process is stopped, and the next call is none the worse."""

import os
import time

import psutil
import pytest
from sheetlattice.app.mine.sandbox import Limits, Sandboxes, Stopped

FLOOD = "import time; held = b'x' * 500_000_000; time.sleep(100)"


@pytest.fixture(scope="module")
def sandboxes():
    pool = Sandboxes(os.getpid)
    yield pool
    pool.close()


@pytest.mark.parametrize(
    ("limits", "call", "status", "cause"),
    [
        (Limits(seconds=0.1), (time.sleep, 100), "timeout", "not finished after 0.1 s"),
        (Limits(megabytes=300), (exec, FLOOD, {}), "memory", "needs more than 300 MB"),
        (Limits(), (os._exit, 7), "crashed", "the process ended with code 7"),
    ],
)
def test_a_call_is_stopped_with_its_cause(sandboxes, limits, call, status, cause):
    process = sandboxes.call(Limits(), os.getpid)
    with pytest.raises(Stopped, match=cause) as stop:
        sandboxes.call(limits, *call)
    assert stop.value.status == status
    assert not psutil.pid_exists(process)
    assert sandboxes.call(Limits(), abs, -3) == 3


def test_a_process_is_reused_whatever_it_prints(sandboxes):
    process = sandboxes.call(Limits(), os.getpid)
    sandboxes.call(Limits(), os.write, 1, b"noise")
    assert sandboxes.call(Limits(), os.getpid) == process


def test_a_process_that_died_while_idle_is_not_the_calls_fault(sandboxes):
    psutil.Process(sandboxes.call(Limits(), os.getpid)).kill()
    assert sandboxes.call(Limits(), abs, -3) == 3


def test_a_process_that_cannot_start_is_not_the_calls_fault():
    with pytest.raises(ChildProcessError, match="could not start"):
        Sandboxes(os.getenv).call(Limits(), abs, -3)
