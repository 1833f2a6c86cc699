"""Which GPUs a build is for, with stand-ins for the two programs that the choice asks."""

import os
import shutil
import subprocess
from pathlib import Path

import oneflow as flow
import pytest


@pytest.mark.skipif(shutil.which("cmake") is None, reason="needs CMake")
@pytest.mark.parametrize(
    "gpus, asked, expected",
    [
        ("echo 9.0", None, "90"),
        ("echo 8.9; echo 12.0; echo 8.9", None, "89;120"),
        ("echo 99.0", None, "75"),
        ("echo No devices were found; exit 6", None, "75"),
        ("echo 'Driver/library version mismatch: 580.65.06'; exit 18", None, "75"),
        ("echo 9.0", "80", ""),
    ],
)
def test_a_build_is_for_the_gpus_that_are_present(gpus, asked, expected, tmp_path):
    known = "printf 'compute_%s\\n' 75 80 89 90 120"
    for name, body in (("nvidia-smi", gpus), ("nvcc", known)):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "choose.cmake").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        include("{Path(flow.__file__).with_name("cmake") / "architectures.cmake"}")
        oneflow_choose_cuda_architectures()
        message("${{CMAKE_CUDA_ARCHITECTURES}}")""")
    environment = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        **({"CUDAARCHS": asked} if asked else {}),
    }
    command = ["cmake", "-P", tmp_path / "choose.cmake"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert result.stderr.strip() == expected
