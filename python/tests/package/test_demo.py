"""The program that ci/demo runs, on the files that people have."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

PROGRAM = Path(__file__).parents[3] / "examples/reduce_images.py"
IMAGES = np.arange(24, dtype=np.float32).reshape(2, 1, 3, 4)


def demo(*arguments):
    command = [sys.executable, PROGRAM, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_only_array_of_an_archive_needs_no_name(save, tmp_path):
    save(tmp_path / "x.npz", IMAGES)
    np.save(tmp_path / "x.npy", IMAGES)
    result = demo(tmp_path / "x.npz")
    assert "tensor([276.])" in result.stdout
    assert (result.returncode, result.stdout) == (0, demo(tmp_path / "x.npy").stdout)


def test_among_several_arrays_it_says_how_to_name_one(tmp_path):
    np.savez(path := tmp_path / "my set.npz", images=IMAGES, labels=[1, 2])
    for result in (demo(path), demo(path, "imgs")):
        assert result.returncode == 1 and "images, labels" in result.stderr
        assert f"ci/demo '{path}' images" in result.stderr
    assert "shape [2, 1, 3, 4]" in demo(path, "images").stdout


@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
def test_sixteen_bit_images_keep_their_values(dtype, tmp_path):
    np.save(tmp_path / "x.npy", np.full((2, 1, 3, 4), 65535, dtype))
    result = demo(tmp_path / "x.npy")
    assert result.returncode == 0, result.stderr
    assert "uint16" in result.stdout and str(24 * 65535) in result.stdout


def test_a_file_that_cannot_be_used_gives_one_line(tmp_path):
    np.savez(tmp_path / "empty.npz")
    np.savez(tmp_path / "words.npz", ["a"])
    np.savez(tmp_path / "objects.npz", np.array([None]))
    np.savez_compressed(tmp_path / "damaged.npz", np.arange(1000))
    whole = (tmp_path / "damaged.npz").read_bytes()
    (tmp_path / "cut.npz").write_bytes(whole[:100])
    (tmp_path / "damaged.npz").write_bytes(whole[:70] + bytes(50) + whole[120:])
    results = [demo(path) for path in tmp_path.iterdir()]
    np.save(tmp_path / "x.npy", IMAGES)
    for result in [*results, demo(tmp_path / "x.npy", "images")]:
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
