"""The thread pool: its size, here and in a forked child."""

import os

import oneflow as flow
import pytest

from support import run_python

COUNT = "import oneflow; print(oneflow.get_num_threads())"


def test_the_count_can_be_set(restore_threads):
    flow.set_num_threads(5)
    with pytest.raises(RuntimeError, match="but got 0"):
        flow.set_num_threads(0)
    assert flow.get_num_threads() == 5


def test_the_default_follows_the_affinity_mask():
    assert (
        run_python(f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}]); {COUNT}")
        == "1"
    )


def test_the_default_follows_omp_num_threads():
    assert run_python(COUNT, env=os.environ | {"OMP_NUM_THREADS": "1"}) == "1"
    assert int(run_python(COUNT, env=os.environ | {"OMP_NUM_THREADS": "many"})) >= 1


def test_a_forked_child_has_a_pool_of_its_own():
    assert (
        run_python("""
import os, oneflow as flow
flow.set_num_threads(2)
x = flow.ones(2**22)
x.sum()
if os.fork() == 0:
    print(x.sum().item(), len(os.listdir("/proc/self/task")), flush=True)
    os._exit(0)
os.wait()
""")
        == "4194304.0 2"
    )
