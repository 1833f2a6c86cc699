"""Reduces a batch of images in several ways, and then shows what a bad `dim` looks like.

With no file it uses the Optical Recognition of Handwritten Digits set (E. Alpaydin and C. Kaynak,
UCI Machine Learning Repository), as scikit-learn ships it.
"""

import argparse
import sys
import traceback

import numpy as np
import oneflow as flow


def load(path: str | None) -> flow.Tensor:
    if path is None:
        from sklearn.datasets import load_digits

        return flow.from_numpy(
            np.reshape(load_digits(return_X_y=True)[0], (-1, 8, 8)).astype(np.float32)[:, None]
        )
    try:
        return flow.as_tensor(np.load(path, mmap_mode="r"))
    except (OSError, EOFError, TypeError, ValueError) as error:
        sys.exit(f"cannot read {path} as a .npy file of numbers: {error}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", metavar="FILE.npy")
    x = load(parser.parse_args().file)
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
