"""Adds a tensor up over the ranks, and shows what happens when they disagree.

python -m oneflow.distributed.launch --nproc_per_node 3 examples/all_reduce.py
"""

import oneflow as flow


def main() -> None:
    rank, world_size = flow.env.get_rank(), flow.env.get_world_size()
    try:
        flow.comm.all_reduce(flow.ones(3 if rank == 1 else 2))
    except flow.comm.MismatchError as error:
        if rank == 0:
            print(error)

    x = flow.full((2,), rank + 1.0)
    flow.comm.all_reduce(x)
    if rank == 0:
        print(f"the sum over {world_size} ranks is {x.tolist()}")


if __name__ == "__main__":
    main()
