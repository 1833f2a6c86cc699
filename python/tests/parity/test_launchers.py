"""The same script under torchrun and mpirun, both of which `ci/peers` installs."""

import subprocess
import sys
from pathlib import Path

import pytest

from ranks import clean_environment, free_port

EXAMPLE = Path(__file__).parents[3] / "examples/all_reduce.py"
TORCHRUN = [sys.executable, "-m", "torch.distributed.run", "--local-addr", "127.0.0.1"]
MPIRUN = [Path(sys.executable).with_name("mpirun"), "--allow-run-as-root", "--oversubscribe"]


def run_together(*commands):
    processes = [
        subprocess.Popen(
            [*map(str, command), EXAMPLE],
            env=clean_environment(GLOO_SOCKET_IFNAME="lo"),
            stdout=subprocess.PIPE,
            text=True,
        )
        for command in commands
    ]
    output = "".join(process.communicate(timeout=120)[0] for process in processes)
    assert [process.returncode for process in processes] == [0] * len(commands)
    assert "the sum over 2 ranks is [3.0, 3.0]" in output


def test_torchrun_on_one_node():
    run_together([*TORCHRUN, "--nproc-per-node", 2, "--master-port", free_port()])


def test_torchrun_standalone():
    run_together(
        [
            *TORCHRUN,
            "--nproc-per-node",
            2,
            "--rdzv-backend",
            "c10d",
            "--rdzv-endpoint",
            "127.0.0.1:0",
        ]
    )


def test_torchrun_on_two_nodes():
    flags = ["--nnodes", 2, "--master-addr", "127.0.0.1", "--master-port", free_port()]
    run_together(*([*TORCHRUN, *flags, "--node-rank", node] for node in range(2)))


@pytest.mark.skipif(not MPIRUN[0].exists(), reason="without conda, ci/peers has no Open MPI")
@pytest.mark.parametrize("names_a_port", [False, True])
def test_mpirun(names_a_port):
    place = ["-x", "MASTER_ADDR=127.0.0.1", "-x", f"MASTER_PORT={free_port()}"] * names_a_port
    run_together([*MPIRUN, "-n", 2, *place, sys.executable])
