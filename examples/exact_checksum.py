"""Prints a checksum of some statistics, which is the same for any number of ranks.

for ranks in 1 2 3 5; do
  python -m oneflow.distributed.launch --nproc_per_node $ranks examples/exact_checksum.py
done
"""

import hashlib

import numpy as np
import oneflow as flow


def main() -> None:
    # The values span twelve orders of magnitude, so the order of an ordinary sum would matter.
    rng = np.random.default_rng(0)
    matrix = np.ldexp(rng.uniform(-1, 1, (100_000, 16)), rng.integers(-20, 20, (100_000, 16)))
    x = flow.tensor(
        matrix, dtype=flow.float32, placement=flow.placement.all("cpu"), sbp=flow.sbp.split(0)
    )

    with flow.exact_reductions():
        results = [x.sum(), x.mean(0), x.std(0), x.norm(dim=0)]

    checksum = hashlib.sha256(b"".join(result.numpy().tobytes() for result in results))
    if flow.env.get_rank() == 0:
        print(f"sum {results[0].item()!r}, checksum {checksum.hexdigest()[:16]}")


if __name__ == "__main__":
    main()
