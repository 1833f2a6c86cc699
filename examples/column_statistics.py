"""Describes each column of a matrix in a .npy file. Each rank reads only its own rows.

python -m oneflow.distributed.launch --nproc_per_node 3 examples/column_statistics.py FILE.npy
"""

import argparse

import numpy as np
import oneflow as flow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", metavar="FILE.npy")
    try:
        matrix = np.load(parser.parse_args().file, mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        parser.error(f"cannot map the file: {error}")
    if not isinstance(matrix, np.ndarray) or matrix.ndim != 2 or len(matrix) == 0:
        parser.error("the file must hold a matrix with at least one row")

    # This is how a global tensor is split too, so the piece stays in the file and is not copied.
    rows = np.array_split(matrix, flow.env.get_world_size())[flow.env.get_rank()]
    x = flow.as_tensor(rows).to_global(flow.placement.all("cpu"), flow.sbp.split(0))

    # The ranks exchange a few numbers for each column.
    std, mean = flow.std_mean(x if x.is_floating_point() else x.double(), 0)
    least, most = x.aminmax(0)
    table = {"mean": mean, "std": std, "min": least, "max": most, "argmax": x.argmax(0)}

    if flow.env.get_rank() == 0:
        print("column", *(f"{name:>14}" for name in table))
        for column, values in enumerate(zip(*(t.tolist() for t in table.values()), strict=True)):
            print(f"{column:6}", *(f"{value:14.8g}" for value in values))


if __name__ == "__main__":
    main()
