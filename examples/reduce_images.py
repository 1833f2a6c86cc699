"""Reduces a batch of images in several ways, and then shows what a bad `dim` looks like.

With no file it uses the Optical Recognition of Handwritten Digits set (E. Alpaydin and C. Kaynak,
UCI Machine Learning Repository), as scikit-learn ships it.
"""

import argparse
import shlex
import sys
import traceback
import zipfile
import zlib

import numpy as np
import oneflow as flow


def choose_array(path: str, names: list[str], name: str | None) -> str:
    """Which array of an .npz file to use. If it has only one, that needs no name."""
    if not names:
        sys.exit(f"{path} holds no arrays")
    if name is None and len(names) == 1:
        return names[0]
    if name is None or name not in names:
        fault = "has several arrays" if name is None else f"has no array {name!r}"
        example = shlex.join(["ci/demo", path, names[0]])
        sys.exit(f"{path} {fault}. Name one of {', '.join(names)} after the file: {example}")
    return name


def load(path: str | None, name: str | None) -> flow.Tensor:
    if path is None:
        from sklearn.datasets import load_digits

        return flow.from_numpy(
            np.reshape(load_digits(return_X_y=True)[0], (-1, 8, 8)).astype(np.float32)[:, None]
        )
    try:
        contents = np.load(path, mmap_mode="r")
        if isinstance(contents, np.lib.npyio.NpzFile):
            with contents as archive:
                contents = archive[choose_array(path, archive.files, name)]
        elif name is not None:
            sys.exit(f"{path} is a single array, not an .npz file, so leave out {name!r}")
        return flow.as_tensor(contents)
    except (OSError, EOFError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        sys.exit(f"cannot read {path} as a .npy or .npz file of numbers: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", metavar="FILE", help="a .npy or .npz file")
    parser.add_argument("array", nargs="?", metavar="ARRAY", help="which array of an .npz file")
    options = parser.parse_args()
    x = load(options.file, options.array)
    print(f"x is {x.dtype} with shape {list(x.shape)}")

    channel = 1 if x.ndim > 1 else -1
    others = [d for d in range(x.ndim) if d != channel]
    print(f"\nflow.sum(x, {others}):\n{flow.sum(x, others)}")
    if x.numel() > 0 and not x.is_complex():
        print(f"\nx.amax(dim=0):\n{x.amax(dim=0)}")
        values, indices = flow.max(x, others)
        print(f"\nflow.max(x, {others}):\n{values} at {indices}")

    bad_dim = x.ndim + 3
    print(f"\nAnd now a mistake, flow.sum(x, {bad_dim}):\n")
    try:
        flow.sum(x, bad_dim)
    except IndexError:
        traceback.print_exc(file=sys.stdout)


if __name__ == "__main__":
    main()
