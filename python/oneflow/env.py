"""This process's place in its job."""

from oneflow import _C

all_device_placement = _C.placement.all
get_local_rank = _C._env.get_local_rank
get_node_size = _C._env.get_node_size
get_rank = _C._env.get_rank
get_world_size = _C._env.get_world_size
