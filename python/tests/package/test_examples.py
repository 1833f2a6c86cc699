"""The examples that do real work, under the launcher."""

import re

import numpy as np
import pytest

from ranks import run_example


@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("mode", ["all_reduce", "global"])
def test_the_classifier_learns_the_digits(mode, ranks, device):
    pytest.importorskip("sklearn")
    if device == "cpu":
        output = run_example("train_digits.py", ranks, "--mode", mode)
        assert float(re.search(r"held-out images: ([\d.]+)%", output)[1]) > 95
    elif ranks == 2:
        # The emulator is too slow to finish, so a few steps must give what the CPU does.
        options = ["train_digits.py", ranks, "--mode", mode, "--steps", "3"]
        on_one_gpu = run_example(*options, "--device", "cuda", ONEFLOW_EMULATED_GPUS=1)
        assert on_one_gpu == run_example(*options)
    else:
        pytest.skip("one job is enough on a GPU")


@pytest.mark.parametrize("rows, ranks", [(1001, 1), (1001, 3), (2, 3)])
def test_column_statistics_are_numpys(rows, ranks, tmp_path):
    matrix = np.random.default_rng(0).normal(1000, [1, 2, 3], (rows, 3)).astype(np.float32)
    np.save(tmp_path / "x.npy", matrix)
    lines = run_example("column_statistics.py", ranks, tmp_path / "x.npy").splitlines()
    x = matrix.astype(np.float64)
    expected = [range(3), x.mean(0), x.std(0, ddof=1), x.min(0), x.max(0), x.argmax(0)]
    np.testing.assert_allclose(np.loadtxt(lines[1:]).T, expected, rtol=3e-7)


def test_the_exact_checksum_is_the_same_for_any_number_of_ranks():
    outputs = {run_example("exact_checksum.py", ranks) for ranks in (1, 2, 3, 5)}
    assert len(outputs) == 1
    assert "checksum" in outputs.pop()
