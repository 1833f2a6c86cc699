"""Runs a gather kernel whose assertion fails, and goes on.

The kernel is oneflow/user/kernels/example/gather.h, and its functor functional/ops/example.cpp.
"""

import argparse

import oneflow as flow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = parser.parse_args().device

    values = flow.tensor([10.0, 20.0, 30.0], device=device)
    index = flow.zeros(1000, dtype=flow.int64, device=device)
    index[[300, 900]] = 7
    try:
        flow._C._example_gather(values, index)
    except flow.KernelAssertionError as error:
        print(error, flush=True)
    print(flow._C._example_gather(values, flow.tensor([2, 0])).tolist())


if __name__ == "__main__":
    main()
